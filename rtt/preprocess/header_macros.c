/* Shows the parser what a call of one of the C compiler's macros stands for. */
#include <string.h>

#include "rtt/preprocess/state.h"

const char *rtt_learn_header_macros(rtt_preprocessor *pp)
{
    return pp_consult_compiler(pp) ? NULL : pp->compiler.failure;
}

bool rtt_is_header_macro(rtt_preprocessor *pp, const rtt_name *name)
{
    return !name->is_left_to_compiler && pp_compiler_macro(pp, name);
}

void rtt_expand_header_macros(rtt_preprocessor *pp, const rtt_token *tokens, size_t count,
                              struct arena *arena, rtt_tokens *expansion)
{
    pp_tokens *expanded = pp_take_list(pp);

    pp->expanded = 0;
    pp->sees_c_macros = pp->expands_for_parser = true;
    pp_expand_all(pp, tokens, count, expanded);
    pp->sees_c_macros = pp->expands_for_parser = false;

    /* Any other _Pragma("...") in a macro only tunes the warnings or the code for it. */
    for (size_t i = 0; i < expanded->count; i++) {
        rtt_token token = expanded->items[i];

        if (strcmp(token.name->text, "_Pragma") == 0 && i + 3 < expanded->count &&
            token.kind == RTT_IDENTIFIER && expanded->items[i + 2].kind == RTT_STRING) {
            token.kind = RTT_PASSTHRU;
            token.name = pp_pragma_line(pp, &expanded->items[i + 2]);
            i += 3;
        }
        if (token.kind != RTT_PASSTHRU || rtt_sets_layout(token.name->text))
            vector_push(arena, expansion, token);
    }
    pp_release_list(pp, expanded);
}
