/* A variable for an element or a field is only the address of a descriptor, which keeps every use
 * of one fast. The price is paid here, where the structure that owns it has to be searched for. */
#include "builtins/variable_image.h"

#include "runtime/values/image.h"
#include "runtime/values/lists.h"
#include "runtime/values/records.h"
#include "runtime/values/tables.h"
#include "runtime/values/text.h"
#include "runtime/values/variables.h"
#include "vm/host.h"

static struct descrip image_of(word type, const void *block)
{
    struct descrip image;

    MakeDesc(type, block, &image);
    tenon_image(&image, &image);
    return image;
}

static struct descrip followed_by(struct descrip text, const char *suffix)
{
    struct descrip tail;

    tenon_cstr2string(suffix, &tail);
    tenon_concatenate_strings(&text, &tail, &text);
    return text;
}

static struct descrip entry_image(const struct b_table *table, struct descrip key)
{
    struct descrip text = followed_by(image_of(D_Table, table), "[");

    tenon_image(&key, &key);
    tenon_concatenate_strings(&text, &key, &text);
    return followed_by(text, "]");
}

static struct descrip field_image(word type, const void *block, struct descrip name)
{
    struct descrip text = followed_by(image_of(type, block), ".");

    tenon_concatenate_strings(&text, &name, &text);
    return text;
}

static struct descrip slot_name(const struct b_class *class, word slot)
{
    const tenon_member *member = class->members;

    while (!tenon_is_instance_variable(member) || member->slot != slot)
        member++;
    return member->name;
}

static bool is_among(const struct descrip *slot, const struct descrip *slots, word n)
{
    return (uword)slot - (uword)slots < (uword)n * sizeof *slots;
}

/* An object that is being constructed has a copy of the usual shape. */
static bool is_object(const tenon_shape *shape)
{
    return shape->trace == tenon_object_shape.trace;
}

static bool owns(const void *block, const void *slot)
{
    const tenon_shape *shape = *(const tenon_shape *const *)block;
    const struct b_list *list = block;
    const struct b_record *record = block;
    const struct b_object *object = block;
    struct tenon_cursor cursor = {0};

    if (shape == &tenon_list_shape)
        return is_among(slot, list->slots, list->size);
    if (shape == &tenon_record_shape)
        return is_among(slot, record->fields, record->constructor->n_fields);
    if (is_object(shape))
        return is_among(slot, object->fields, object->class->n_slots);
    if (shape == &tenon_table_shape) {
        for (dptr entry; (entry = tenon_next_entry(block, &cursor));) {
            if (entry + 1 == slot)
                return true;
        }
    }
    return false;
}

static struct descrip element_image(dptr slot)
{
    const void *owner = tenon_find_block(owns, slot);
    const struct b_list *list = owner;
    const struct b_record *record = owner;
    const struct b_object *object = owner;

    if (!owner)
        return followed_by(tenon_emptystr, "removed element");
    if (list->shape == &tenon_list_shape)
        return followed_by(image_of(D_List, list),
                           tenon_buffprintf("[" WordFmt "]", slot - list->slots + 1));
    if (record->shape == &tenon_record_shape)
        return field_image(D_Record, record,
                           record->constructor->field_names[slot - record->fields]);
    if (is_object(object->shape))
        return field_image(D_Object, object, slot_name(object->class, slot - object->fields));
    return entry_image(owner, slot[-1]);
}

static struct descrip substring_image(const struct b_tvsubs *part)
{
    struct descrip whole = icon_variable_image(part->whole);

    if (part->length == 1)
        return followed_by(whole, tenon_buffprintf("[" WordFmt "]", part->offset + 1));
    return followed_by(
        whole, tenon_buffprintf("[" WordFmt "+:" WordFmt "]", part->offset + 1, part->length));
}

struct descrip icon_variable_image(struct descrip variable)
{
    struct descrip image;

    if (variable.dword == D_Tvsubs)
        return substring_image(&TvsubsBlk(variable));
    if (variable.dword == D_Tvtbl)
        return entry_image(TvtblBlk(variable).table, TvtblBlk(variable).key);
    if (icon_describe_variable(&variable, &image))
        return image;
    return element_image(tenon_follow(VarLoc(variable)));
}
