/* Makes places, and moves about within them. */
#include "plugins/ffi/place.h"

void foreign_require_size(const struct c_type *type)
{
    if (type->size == 0)
        foreign_refuse(NULL, "the size of %s is not known", c_describe(type).text);
}

static void require_stride(const struct c_type *type)
{
    if (type->kind != C_VOID)
        foreign_require_size(type);
}

/* SIZE_MAX if it is more, which is then more than any place has. */
static size_t size_of_array(const struct c_type *element, size_t count)
{
    size_t size;

    require_stride(element);
    return __builtin_mul_overflow(count, c_stride(element), &size) ? SIZE_MAX : size;
}

struct place foreign_allocate_array(struct c_type *element, size_t count)
{
    size_t size = size_of_array(element, count), terminator = sizeof(wchar_t);
    char *bytes =
        tenon_allocate_memory(Min(size, SIZE_MAX - terminator) + terminator, element->has_pointers);

    return (struct place){bytes, element, count, size, true, false, element->has_pointers};
}

struct place foreign_allocate(struct c_type *type)
{
    foreign_require_size(type);

    struct place place = foreign_allocate_array(type, 1);

    foreign_retype(&place, type);
    return place;
}

struct place foreign_target(const struct c_type *pointer_type, void *address)
{
    /* A function such as memchr() gives back a pointer into a string without its `const`. */
    bool is_const = pointer_type->target_is_const || tenon_in_string_space(address);

    return (struct place){address, pointer_type->target, .room = FOREIGN_UNKNOWN,
                          .is_const = is_const};
}

void foreign_require_room(const struct place *place, size_t size)
{
    if (size > place->room)
        foreign_refuse(NULL, "that takes %zu bytes, and there are only %zu", size, place->room);
}

void foreign_require_writable(const struct place *place)
{
    if (place->is_const)
        foreign_refuse(NULL, "the memory is read-only");
}

void foreign_retype_as_array(struct place *place, struct c_type *element, size_t count)
{
    if (count != FOREIGN_UNKNOWN) {
        size_t size = size_of_array(element, count);

        foreign_require_room(place, size);
        place->room = size;
    }
    place->type = element;
    place->count = count;
    place->is_array = true;
}

void foreign_retype(struct place *place, struct c_type *type)
{
    if (type->kind == C_ARRAY) {
        foreign_retype_as_array(place, type->target, type->count ? type->count : FOREIGN_UNKNOWN);
    } else {
        place->type = type;
        place->is_array = false;
    }
}

size_t foreign_size_of(const struct place *place)
{
    if (place->is_array ? place->count == FOREIGN_UNKNOWN : place->type->size == 0)
        foreign_refuse(NULL, "the size of %s%s is not known: cast it first",
                       c_describe(place->type).text, place->is_array ? "[]" : "");

    size_t size = place->is_array ? size_of_array(place->type, place->count) : place->type->size;

    foreign_require_room(place, size);
    return size;
}

static void advance(struct place *place, word offset)
{
    place->address = (char *)((uword)place->address + (uword)offset);
    if (place->room != FOREIGN_UNKNOWN)
        place->room -= offset;
}

/* As in C, the place just past the end may be pointed at, though not used. */
static void enter_element(struct place *place, const struct descrip *index)
{
    word offset;

    require_stride(place->type);
    if (__builtin_mul_overflow(IntVal(*index), (word)c_stride(place->type), &offset) ||
        (place->room != FOREIGN_UNKNOWN && (size_t)offset > place->room))
        foreign_refuse(index, "the index is out of range");
    advance(place, offset);
    foreign_retype(place, place->type);
}

static void enter_member(struct place *place, const struct descrip *name)
{
    const struct descrip *bytes = foreign_bytes_of(name);
    const struct c_member *member = c_has_members(place->type) && !place->is_array
                                        ? c_find_member(place->type, StrLoc(*bytes), StrLen(*bytes))
                                        : NULL;

    if (!member) {
        tenon_set_error(207, name);
        tenon_explain_error("%s%s has no such member", c_describe(place->type).text,
                            place->is_array ? "[]" : "");
        tenon_throw();
    }
    foreign_require_room(place, member->offset + member->type->size);
    advance(place, (word)member->offset);
    if (member->type->size)
        place->room = member->type->size;
    foreign_retype(place, member->type);
}

void foreign_follow(struct place *place, const struct descrip *path, int length)
{
    for (const struct descrip *key = path; key < path + length; key++) {
        if (foreign_is_text(key))
            enter_member(place, key);
        else if (!IsCInteger(*key))
            foreign_raise(170, key);
        else if (place->is_array || key == path)
            enter_element(place, key);
        else
            foreign_refuse(key, "%s is not an array", c_describe(place->type).text);
    }
}
