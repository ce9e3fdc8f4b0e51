/* Remembers which of a host's containers and the runtime's structures stand for each other.
 *
 * Each pair is filled once, after it has been entered in `pairs`, so a cycle ends at the second
 * meeting. The newest is filled first, so a container that makes fresh parts for ever soon meets
 * the limit on depth. */
#include "runtime/call/errors.h"
#include "runtime/host/nesting.h"
#include "runtime/values/image.h"
#include "runtime/values/members.h"
#include "runtime/values/text.h"

void host_check_depth(word depth)
{
    if (depth >= TENON_MAX_NESTING)
        host_refuse(311, "cannot copy containers that nest more than %d deep", TENON_MAX_NESTING);
}

static TENON_NORETURN void refuse_repeated_key(const struct descrip *key)
{
    struct descrip image;

    tenon_brief_image(key, &image);
    host_refuse(205, "two keys are both %.*s to a plugin", StrF(image));
}

void host_add_parts(const struct descrip *structure, const struct descrip *parts, size_t count)
{
    for (const struct descrip *end = parts + count; parts < end; parts++) {
        if (structure->dword == D_List) {
            tenon_list_put(structure, parts);
            continue;
        }

        const struct descrip *key = parts;
        word size = SetBlk(*structure).size;

        if (structure->dword == D_Set)
            tenon_set_insert(structure, key);
        else
            tenon_table_insert(structure, key, ++parts, true);
        if (SetBlk(*structure).size == size)
            refuse_repeated_key(key);
    }
}

static void add_waiting(void *data)
{
    const tenon_copier *copier = data;

    host_add_parts(&copier->structure, copier->waiting, copier->n_waiting);
}

/* The usual list has room for its elements, and none is a string that has to be copied first. */
static bool cannot_throw(const tenon_copier *copier)
{
    if (copier->structure.dword != D_List ||
        ListBlk(copier->structure).room - ListBlk(copier->structure).size < copier->n_waiting)
        return false;
    for (unsigned i = 0; i < copier->n_waiting; i++)
        if (IsString(copier->waiting[i]) && !tenon_in_string_space(StrLoc(copier->waiting[i])))
            return false;
    return true;
}

bool tenon_flush(tenon_copier *copier)
{
    if (!TENON_HAS_HEAP)
        return false;

    bool added = true;

    if (copier->n_waiting == 0)
        return true;
    if (cannot_throw(copier))
        add_waiting(copier);
    else
        added = host_run(add_waiting, copier);

    copier->n_waiting = 0;
    return added;
}

struct plain_parts {
    struct descrip structure;
    dptr parts;
    size_t count;
};

/* Copies the strings for as long as that needs no new run. Gives whether it did them all. */
static TENON_ALWAYS_INLINE bool copy_into_run(dptr part, const struct descrip *end)
{
    tenon_run run = tenon_string_run;

    for (; part < end; part++) {
        word length = StrLen(*part);

        if (!IsString(*part))
            continue;
        if (TENON_UNLIKELY(length >= run.end - run.next))
            break;
        tenon_copy_bytes(run.next, StrLoc(*part), length);
        StrLoc(*part) = run.next;
        run.next += length;
    }
    tenon_string_run.next = run.next;
    return part == end;
}

/* Gives false if the structure has no room, or is past being filled this way. */
static TENON_ALWAYS_INLINE bool append_stored(const struct descrip *structure,
                                              const struct descrip *parts, size_t count)
{
    if (structure->dword != D_List)
        return tenon_add_distinct(&SetBlk(*structure), parts,
                                  structure->dword == D_Table ? count / 2 : count);

    struct b_list *list = &ListBlk(*structure);

    if (list->room - list->size < (word)count)
        return false;
    memcpy(list->slots + list->size, parts, count * sizeof *parts);
    list->size += (word)count;
    return true;
}

static TENON_ALWAYS_INLINE bool add_without_throwing(const struct descrip *structure, dptr parts,
                                                     size_t count)
{
    return count == 0 ||
           (copy_into_run(parts, parts + count) && append_stored(structure, parts, count));
}

static TENON_NOINLINE void add_plain(void *data)
{
    const struct plain_parts *plain = data;

    for (dptr part = plain->parts; part < plain->parts + plain->count; part++)
        if (IsString(*part) && !tenon_in_string_space(StrLoc(*part)))
            tenon_bytes2string(StrLoc(*part), StrLen(*part), part);
    if (!append_stored(&plain->structure, plain->parts, plain->count))
        host_add_parts(&plain->structure, plain->parts, plain->count);
}

bool tenon_put_plain(tenon_copier *copier, tenon_value *parts, size_t count)
{
    if (!TENON_HAS_HEAP)
        return false;
    return add_without_throwing(&copier->structure, parts, count) ||
           host_run(add_plain, &(struct plain_parts){copier->structure, parts, count});
}

struct flat {
    tenon_type type;
    struct plain_parts plain;
};

static void make_flat(void *data)
{
    struct flat *flat = data;
    struct plain_parts *plain = &flat->plain;

    host_create_structure(flat->type, flat->type == TENON_TABLE ? plain->count / 2 : plain->count,
                          &plain->structure);
    if (!add_without_throwing(&plain->structure, plain->parts, plain->count))
        add_plain(plain);
}

bool tenon_from_plain(tenon_type type, tenon_value *parts, size_t count, tenon_value *out)
{
    struct flat flat = {type, {.parts = parts, .count = count}};

    if (!host_run(make_flat, &flat))
        return false;
    tenon_copy(out, &flat.plain.structure);
    return true;
}

/* An entry of `unfilled` is this many elements. */
enum { CONTAINER, STRUCTURE, DEPTH, ENTRY_SIZE };

struct pair {
    tenon_copier *copier;
    struct descrip container, structure; /* The container's name, as an integer. */
    bool is_inward;
};

static void enter_pair(void *data)
{
    const struct pair *pair = data;
    tenon_copier *copier = pair->copier;
    struct descrip entry[ENTRY_SIZE] = {[CONTAINER] = pair->container,
                                        [STRUCTURE] = pair->structure,
                                        [DEPTH] = tenon_from_integer(copier->depth + 1)};

    host_check_depth(copier->depth);
    if (ChkNull(copier->pairs)) {
        tenon_create_list(0, &copier->unfilled);
        tenon_create_table(0, 0, &copier->pairs);
    }
    tenon_table_insert(&copier->pairs, &entry[pair->is_inward ? CONTAINER : STRUCTURE],
                       &entry[pair->is_inward ? STRUCTURE : CONTAINER], true);
    host_add_parts(&copier->unfilled, entry, ENTRY_SIZE);
}

static bool remember(tenon_copier *copier, void *container, const struct descrip *structure,
                     bool is_inward)
{
    if (copier->outermost)
        return host_run(enter_pair, &(struct pair){copier, tenon_from_integer((word)container),
                                                   *structure, is_inward});
    copier->outermost = container;
    tenon_copy(&copier->outermost_structure, structure);
    return true;
}

static const struct descrip *recall(const tenon_copier *copier, struct descrip one)
{
    return ChkNull(copier->pairs) ? NULL : tenon_table_lookup(&copier->pairs, &one);
}

bool tenon_copied_in(const tenon_copier *copier, const void *container, tenon_value *out)
{
    const struct descrip *known = container == copier->outermost
                                      ? &copier->outermost_structure
                                      : recall(copier, tenon_from_integer((word)container));

    if (known)
        tenon_copy(out, known);
    return known != NULL;
}

bool tenon_copy_in(tenon_copier *copier, void *container, tenon_type type, size_t room,
                   tenon_value *out)
{
    return tenon_new_structure(type, room, out) && remember(copier, container, out, true);
}

void *tenon_copied_out(const tenon_copier *copier, tenon_value structure)
{
    if (!TENON_HAS_HEAP)
        return NULL;

    if (copier->outermost && BlkLoc(structure) == BlkLoc(copier->outermost_structure))
        return copier->outermost;

    const struct descrip *known = recall(copier, structure);

    return known ? BlkLoc(*known) : NULL;
}

bool tenon_copy_out(tenon_copier *copier, tenon_value structure, void *container)
{
    return remember(copier, container, &structure, false);
}

void *tenon_next_container(tenon_copier *copier)
{
    if (copier->depth == 0 && copier->outermost) {
        copier->depth = 1;
        tenon_copy(&copier->structure, &copier->outermost_structure);
        return copier->outermost;
    }
    if (ChkNull(copier->pairs) || ListBlk(copier->unfilled).size == 0)
        return NULL;

    /* No variable points into this list, so its slots can be used again. */
    struct b_list *unfilled = &ListBlk(copier->unfilled);
    const struct descrip *entry = &unfilled->slots[unfilled->size -= ENTRY_SIZE];

    copier->structure = entry[STRUCTURE];
    copier->depth = (int)IntVal(entry[DEPTH]);
    return BlkLoc(entry[CONTAINER]);
}
