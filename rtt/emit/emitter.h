/* What the files that write C share.
 *
 * They decide nothing: where each variable lives is settled by the checks. The author's tokens are
 * written in order, each on the line where it stood, so the C compiler's messages and a debugger's
 * stops name the source. Only what the frame's type needs is also written ahead, at file level.
 *
 * Names that rtt makes at file level begin with `rtt_`, and those inside a function with `_`. */
#ifndef RTT_EMIT_EMITTER_H
#define RTT_EMIT_EMITTER_H

#include "rtt/emit/writer.h"
#include "rtt/parse/tree.h"

typedef struct rtt_emitter {
    rtt_writer w;
    rtt_unit *unit;
    rtt_definition *definition;
    size_t next_passed_line;

    /* While a function's text is written at file level, where its locals do not exist. */
    bool hoisting;
    int placeholders;

    struct buffer functions, handles; /* the entries of the manifest's two lists */
} rtt_emitter;

static inline const char *definition_name(const rtt_emitter *e)
{
    return rtt_text_at(e->definition, e->definition->name);
}

/* What goes round a call that gives an error, for it to reach the record. */
static inline const char *rtt_reporting(const rtt_definition *function)
{
    return function->parallel && !function->stackful ? "TENON_REPORTING" : "";
}

/* code.c. Positions are those of the definition's tokens. */
void rtt_emit(rtt_emitter *e, const rtt_node *node);
void rtt_emit_range(rtt_emitter *e, const rtt_node *parent, int first, int end);
void rtt_emit_token(rtt_emitter *e, int at);
void rtt_emit_at(rtt_emitter *e, int at);
void rtt_emit_passed_lines(rtt_emitter *e, int at);
const char *rtt_spelling(const rtt_symbol *symbol);

/* An expression inside C of rtt's own: as it is, and in parentheses unless it is one token. */
void rtt_emit_argument(rtt_emitter *e, const rtt_node *expression);
void rtt_emit_operand(rtt_emitter *e, const rtt_node *expression);

/* values.c. `target` is a C expression for the address of a descriptor. */
void rtt_emit_preparation(rtt_emitter *e, const rtt_node *test);
void rtt_emit_test(rtt_emitter *e, const rtt_node *test);
void rtt_emit_give(rtt_emitter *e, const char *target, const rtt_node *value);

/* slots.c. rtt_emit_slot declares `_slot`. */
bool rtt_takes_slot(const rtt_definition *function, const rtt_parameter *parameter);
int rtt_count_lent(const rtt_definition *function);
const char *rtt_lent_array(const rtt_definition *function);
void rtt_emit_take(rtt_emitter *e, const rtt_parameter *parameter);
void rtt_emit_slot(rtt_emitter *e, const rtt_node *value);
void rtt_emit_typed_result(rtt_emitter *e, const rtt_node *exit);
void rtt_emit_yield(rtt_emitter *e, const rtt_node *exit); /* An expression. */
void rtt_emit_element_size(rtt_emitter *e);

/* entries.c. The types come before a function's body, and the entries after it. */
void rtt_emit_types(rtt_emitter *e);
void rtt_emit_entries(rtt_emitter *e);
bool rtt_is_leaf(const rtt_emitter *e); /* As tenon/entries.h defines one. */
void rtt_emit_declared(rtt_emitter *e, const rtt_type *type);

/* callbacks.c: their C functions, before the body; the signature's list; and one use. */
void rtt_emit_callbacks(rtt_emitter *e);
void rtt_emit_prototypes(rtt_emitter *e);
void rtt_emit_callback(rtt_emitter *e, const rtt_node *use);

/* statements.c */
void rtt_emit_rtl_statement(rtt_emitter *e, const rtt_node *node);
void rtt_emit_saves(rtt_emitter *e, const rtt_node *suspension);

/* declarations.c */
void rtt_emit_declaration(rtt_emitter *e, const rtt_node *declaration);
void rtt_emit_declarator(rtt_emitter *e, const rtt_node *declarator);
void rtt_emit_tag_body(rtt_emitter *e, const rtt_node *node);
bool rtt_declaration_grows(const rtt_emitter *e, const rtt_node *declaration);

/* frame.c */
void rtt_emit_frame(rtt_emitter *e);
void rtt_emit_placeholder(rtt_emitter *e, rtt_symbol *symbol, int at);
void rtt_emit_literal_type(rtt_emitter *e, const rtt_node *literal);
void rtt_emit_typed(rtt_emitter *e, const rtt_symbol *symbol, const char *name);

/* function.c */
void rtt_emit_function(rtt_emitter *e);

/* The C functions that begin a call, and that run each step of one with a frame. */
const char *rtt_first_entry(const rtt_emitter *e);
const char *rtt_step_entry(const rtt_emitter *e);

/* Whether it is a generator that can be abandoned with nothing to undo. */
bool rtt_owes_nothing(const rtt_definition *function);

/* Whether rtt_cleanup_NAME exists. */
bool rtt_has_cleanup_function(const rtt_definition *function);

/* wrappers.c. rtt_emit_heading writes that of rtt_PREFIX_NAME, or else its wrapper and then the
 * heading of what that wraps. The last two write nothing unless memory is checked. */
bool rtt_wraps(const rtt_emitter *e);
bool rtt_checks_memory(const rtt_emitter *e);
bool rtt_keeps_views(const rtt_emitter *e);
void rtt_emit_heading(rtt_emitter *e, const char *prefix, const char *parameters);
void rtt_emit_wrapper_members(rtt_emitter *e);
void rtt_emit_view(rtt_emitter *e, const rtt_parameter *parameter, const char *variable);
void rtt_emit_fence_member(rtt_emitter *e, const rtt_symbol *member);

/* manifest.c */
void rtt_emit_function_entry(rtt_emitter *e);
void rtt_emit_handle(rtt_emitter *e);
void rtt_emit_manifest(rtt_emitter *e, size_t lines_written);

#endif
