/* Obeys $if, $elsif, $else and $endif. */
#include "syntax/preprocessor.h"

#include <string.h>

struct condition {
    icon_preprocessor *preprocessor;
    const char *at;
    int depth;
};

static _Noreturn void refuse(const struct condition *condition, const char *message)
{
    icon_fatal(condition->preprocessor->context,
               icon_input_place(condition->preprocessor, condition->at), "$if/$elsif: %s", message);
}

static bool skip(struct condition *condition, char mark)
{
    condition->at = icon_skip_blanks(condition->at);
    if (*condition->at != mark)
        return false;
    condition->at++;
    return true;
}

static bool any_of(struct condition *condition);

static bool term(struct condition *condition)
{
    bool negated = false;
    bool value;

    while (skip(condition, '~'))
        negated = !negated;
    if (skip(condition, '(')) {
        if (++condition->depth > MAX_PREPROCESSOR_DEPTH)
            refuse(condition, "Too many nested parentheses");
        value = any_of(condition);
        condition->depth--;
        if (!skip(condition, ')'))
            refuse(condition, "')' expected");
    } else {
        const char *name = condition->at;

        if (!icon_starts_word(*name))
            refuse(condition, "Identifier expected");
        condition->at = icon_skip_word(name);
        value = find_macro(condition->preprocessor, name, condition->at) != NULL;
    }
    return value != negated;
}

static bool all_of(struct condition *condition)
{
    bool value = term(condition);

    while (skip(condition, '&'))
        value &= term(condition);
    return value;
}

static bool any_of(struct condition *condition)
{
    bool value = all_of(condition);

    while (skip(condition, '|'))
        value |= all_of(condition);
    return value;
}

static bool holds(icon_preprocessor *preprocessor, const char *at)
{
    struct condition condition = {preprocessor, at, 0};
    bool value = any_of(&condition);

    icon_expect_line_end(preprocessor, condition.at);
    return value;
}

static void open_conditional(icon_preprocessor *preprocessor, const char *at)
{
    struct input *input = preprocessor->input;
    struct conditional opened = {
        icon_input_place(preprocessor, icon_skip_blanks(input->line_start)), PAST_BRANCH, false};

    if (!icon_is_skipping(input))
        opened.state = holds(preprocessor, at) ? IN_BRANCH : SEEKING_BRANCH;
    vector_push(preprocessor->arena, &input->conditionals, opened);
}

bool icon_obey_conditional(icon_preprocessor *preprocessor, const char *name, const char *at)
{
    struct input *input = preprocessor->input;
    bool is_else = strcmp(name, "else") == 0;
    bool is_endif = strcmp(name, "endif") == 0;

    /* In text that is left out, Icon 9's $ifdef and $ifndef must still pair with their $endif. */
    if (strcmp(name, "if") == 0 || (icon_is_skipping(input) && strncmp(name, "if", 2) == 0)) {
        open_conditional(preprocessor, at);
        return true;
    }
    if (!is_else && !is_endif && strcmp(name, "elsif") != 0)
        return false;

    struct conditional *open =
        input->conditionals.count ? &vector_last(&input->conditionals) : NULL;
    if (!open || (open->seen_else && !is_endif))
        icon_fatal(preprocessor->context, icon_input_place(preprocessor, at - strlen(name)),
                   "Unexpected $%s", name);
    if (is_else || is_endif)
        icon_expect_line_end(preprocessor, at);
    open->seen_else = is_else;
    if (is_endif)
        input->conditionals.count--;
    else if (open->state != SEEKING_BRANCH)
        open->state = PAST_BRANCH;
    else if (is_else || holds(preprocessor, at))
        open->state = IN_BRANCH;
    return true;
}
