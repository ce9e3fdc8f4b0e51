/* The parts of a value, for the operations that count, select or generate them.
 *
 * A sequence is a list, a record, text or a cset, and its elements have indexes. A set or a table
 * has entries instead. An element is a variable wherever it can be one: always in a list, a record
 * or a table, and in text that was itself reached through a variable. */
#ifndef TENON_ICON_ELEMENTS_H
#define TENON_ICON_ELEMENTS_H

#include "runtime/values/csets.h"
#include "runtime/values/text.h"
#include "runtime/values/variables.h"

static inline bool icon_has_entries(const struct descrip *d)
{
    return d->dword == D_Set || d->dword == D_Table;
}

static inline struct b_set *icon_keys(const struct descrip *set_or_table)
{
    return (struct b_set *)BlkLoc(*set_or_table);
}

/* A set's member, or the variable for a table's value. */
static inline struct descrip icon_entry_element(const struct descrip *set_or_table, dptr entry)
{
    struct descrip element;

    if (set_or_table->dword == D_Set)
        tenon_copy(&element, entry);
    else
        MakeDesc(D_StructVar, entry + 1, &element);
    return element;
}

/* Whether `*value` is a sequence, once a number has been turned into a string. `*source` is where
 * it came from: it is then that string too, since the digits of a number cannot be assigned to. */
static TENON_ALWAYS_INLINE bool icon_to_sequence(dptr source, dptr value)
{
    if (tenon_is_text(value) || value->dword == D_List || value->dword == D_Record ||
        value->dword == D_Cset)
        return true;
    if (!tenon_cnv_str(value, value))
        return false;
    tenon_copy(source, value);
    return true;
}

static inline word icon_sequence_length(const struct descrip *sequence)
{
    switch (sequence->dword) {
    case D_List:
        return ListBlk(*sequence).size;
    case D_Record:
        return RecordBlk(*sequence).constructor->n_fields;
    case D_Cset:
        return CsetBlk(*sequence).size;
    default:
        return tenon_text_length(sequence);
    }
}

static inline dptr icon_slots(const struct descrip *list_or_record)
{
    return list_or_record->dword == D_List ? ListBlk(*list_or_record).slots
                                           : RecordBlk(*list_or_record).fields;
}

/* `n` characters from `offset`, of text or of a cset that came from `source`. */
static TENON_ALWAYS_INLINE struct descrip
icon_characters(const struct descrip *source, const struct descrip *sequence, word offset, word n)
{
    struct descrip whole, part;

    /* The runtime gets a copy, so that the operands can stay in registers. */
    tenon_copy(&whole, source);
    if (sequence->dword == D_Cset)
        tenon_cset_section(&CsetBlk(*sequence), offset, n, &part);
    else if (IsVariable(whole))
        tenon_substring_variable(&whole, offset, n, &part);
    else
        tenon_substring(sequence, offset, n, &part);
    return part;
}

/* The element at `offset`, which is in range, of a sequence that came from `source`. */
static TENON_ALWAYS_INLINE struct descrip icon_element(const struct descrip *source,
                                                       const struct descrip *sequence, word offset)
{
    struct descrip element;

    if (sequence->dword != D_List && sequence->dword != D_Record)
        return icon_characters(source, sequence, offset, 1);
    MakeDesc(D_StructVar, icon_slots(sequence) + offset, &element);
    return element;
}

#endif
