/* Parses each text once. */
#include "plugins/ffi/declarations.h"

#include "support/map.h"

static void throw_out_of_memory(TENON_UNUSED void *context)
{
    tenon_fatalerr(309, NULL);
}

struct arena foreign_arena = {.exhausted = throw_out_of_memory};

/* Emptied as each parse starts, so that one which throws leaks nothing. */
static struct arena scratch = {.exhausted = throw_out_of_memory};

/* Returns NULL if the text is bad, with a `problem` that lasts until the next call. */
static const struct c_unit *parse(const struct descrip *value, enum c_goal goal,
                                  const char **problem)
{
    static struct map known[C_GOALS];
    struct descrip text;
    struct c_unit trial;

    if (!tenon_cnv_str(value, &text))
        foreign_raise(103, value);
    known[goal].arena = &foreign_arena;

    const struct map_entry *entry = map_find(&known[goal], StrLoc(text), StrLen(text));

    if (entry)
        return entry->value;

    /* The first pass is thrown away, so that a bad text leaves nothing behind. */
    arena_free(&scratch);
    *problem = c_parse(&scratch, &scratch, StrLoc(text), StrLen(text), goal, &trial);
    if (*problem)
        return NULL;

    struct c_unit *unit = arena_new(&foreign_arena, struct c_unit);

    c_parse(&foreign_arena, &scratch, StrLoc(text), StrLen(text), goal, unit);
    arena_free(&scratch);
    return map_insert(&known[goal], StrLoc(text), StrLen(text))->value = unit;
}

const struct c_unit *foreign_declarations(const struct descrip *text, enum c_goal goal)
{
    const char *problem = NULL;
    const struct c_unit *unit = parse(text, goal, &problem);

    if (!unit)
        tenon_whyf("Bad prototype at %s", problem);
    return unit;
}

const struct c_declaration *foreign_type(const struct descrip *text)
{
    const char *problem = NULL;
    const struct c_unit *unit = parse(text, C_ANY_TYPE, &problem);

    if (!unit)
        foreign_refuse(text, "Bad type at %s", problem);
    return unit->declarations;
}

struct c_type *foreign_type_named(const char *name)
{
    struct descrip text;

    CMakeStr(name, &text);
    return foreign_type(&text)->type;
}

struct b_constructor *foreign_constructor(const char *name, const struct c_member *members,
                                          int count)
{
    const char **fields = tenon_allocate_memory(count * sizeof *fields, false);
    dptr constructor = arena_new(&foreign_arena, struct descrip);

    for (int i = 0; i < count; i++)
        fields[i] = members[i].name;
    tenon_create_constructor(name, count, fields, constructor);
    tenon_add_root(constructor);
    return &ConstructorBlk(*constructor);
}

dptr foreign_new_record(struct b_constructor *type, dptr out)
{
    struct descrip constructor;

    MakeDesc(D_Constructor, type, &constructor);
    tenon_create_record(&constructor, out);
    return RecordBlk(*out).fields;
}
