/* Makes types from other types, with the sizes and offsets that a C compiler would give them. */
#include "plugins/ffi/prototype/parser.h"

struct c_type *new_type(struct parser *parser, struct c_type type)
{
    return memcpy(arena_new(parser->arena, struct c_type), &type, sizeof type);
}

static int depth_around(struct parser *parser, const struct token *where, const struct c_type *part)
{
    if (part->depth >= C_MAX_DEPTH)
        refuse(parser, where, "this type is more than %d deep", C_MAX_DEPTH);
    return part->depth + 1;
}

static _Noreturn void refuse_size(struct parser *parser, const struct token *where)
{
    refuse(parser, where, "this type is larger than %d bytes", C_MAX_SIZE);
}

void require_size(struct parser *parser, const struct token *where, const struct c_type *type)
{
    if (type->size == 0)
        refuse(parser, where, "the size of %s is not known%s", c_describe(type).text,
               c_has_members(type) ? ": put its definition first" : "");
}

struct c_type *pointer_to(struct parser *parser, const struct token *where, struct qualified target)
{
    /* Nothing recurses through a pointer into members, and structs may point at one another. */
    int depth = c_has_members(target.type) ? 1 : depth_around(parser, where, target.type);

    return new_type(parser, (struct c_type){.kind = C_POINTER,
                                            .size = sizeof(void *),
                                            .alignment = _Alignof(void *),
                                            .depth = depth,
                                            .target = target.type,
                                            .target_is_const = target.is_const,
                                            .has_pointers = true});
}

struct c_type *array_of(struct parser *parser, const struct token *where, struct c_type *element,
                        int64_t count)
{
    require_size(parser, where, element);
    if (count < 0)
        refuse(parser, where, "this array's size is negative");
    if ((uint64_t)count > C_MAX_SIZE / element->size)
        refuse_size(parser, where);
    return new_type(parser, (struct c_type){.kind = C_ARRAY,
                                            .size = count * element->size,
                                            .alignment = element->alignment,
                                            .depth = depth_around(parser, where, element),
                                            .target = element,
                                            .count = count,
                                            .has_pointers = element->has_pointers,
                                            .is_irregular = element->is_irregular || !count});
}

static uint64_t round_up(uint64_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

void lay_out_member(struct parser *parser, const struct token *where, struct c_type *whole,
                    struct c_member *member)
{
    const struct c_type *type = member->type;
    bool follows = whole->kind == C_STRUCT && whole->n_members > 0;
    uint64_t offset = follows ? member[-1].offset + member[-1].type->size : 0;
    int depth = depth_around(parser, where, type);

    if (type->kind != C_ARRAY || !follows)
        require_size(parser, where, type);
    offset = round_up(offset, type->alignment);
    if (type->alignment > whole->alignment)
        whole->alignment = type->alignment;

    uint64_t end = offset + type->size;
    uint64_t size = round_up(end > whole->size ? end : whole->size, whole->alignment);

    if (size > C_MAX_SIZE)
        refuse_size(parser, where);
    member->offset = offset;
    whole->size = size;
    whole->depth = depth > whole->depth ? depth : whole->depth;
    whole->has_pointers |= type->has_pointers;
    whole->is_irregular |= type->is_irregular || whole->kind == C_UNION;
    whole->n_members++;
}
