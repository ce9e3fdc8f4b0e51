/* Puts the error of a wrong argument into a host's own words.
 *
 * A function checks its own arguments, and reports only Icon's number for the type that it wanted.
 * So nothing here runs until a call has gone wrong: the checks are then made again, to find the
 * parameter that raised that number. */
#include <tenon/iteration.h>

#include "runtime/call/errors.h"
#include "runtime/call/generator.h"
#include "runtime/classes/class.h"
#include "runtime/host/entry.h"
#include "runtime/values/image.h"
#include "runtime/values/text.h"

struct call {
    const tenon_wording *wording;
    const tenon_signature *signature;
    const struct descrip *args;
    int argc;
};

/* What a parameter makes of an argument. */
struct verdict {
    int error;
    bool is_taken;
    const char *wanted, *proviso; /* The second is for a value of nearly the right type. */
};

static bool converts(struct descrip value, tenon_coercion coercion)
{
    return tenon_coerce(&value, coercion);
}

static struct verdict judge_integer(const tenon_wording *words, const tenon_declared *declared,
                                    struct descrip value)
{
    bool is_integer = tenon_coerce(
        &value, declared->qualifiers & TENON_EXACT ? TENON_AS_EXACT_INTEGER : TENON_AS_INTEGER);
    bool fits = IsCInteger(value) || declared->kind == TENON_KIND_INTEGER;

    return (struct verdict){101, is_integer && fits, words->integer,
                            is_integer ? " that fits in 64 bits" : NULL};
}

static struct verdict judge(const struct call *call, int position, struct descrip value)
{
    const tenon_wording *words = call->wording;
    const tenon_declared *declared = &call->signature->parameters[position];
    const char *name = call->signature->function->parameters[position].conversion;

    switch (declared->kind) {
    case TENON_KIND_C_INTEGER:
    case TENON_KIND_INTEGER:
        return judge_integer(words, declared, value);
    case TENON_KIND_C_DOUBLE:
    case TENON_KIND_REAL:
        return (struct verdict){102, converts(value, TENON_AS_REAL), words->number,
                                IsInteger(value) ? " that fits in a double" : NULL};
    case TENON_KIND_NUMERIC:
        return (struct verdict){102, converts(value, TENON_AS_NUMBER), words->number, NULL};
    case TENON_KIND_C_STRING:
        return (struct verdict){103, converts(value, TENON_AS_C_STRING), words->text,
                                tenon_is_text(&value) ? " with no zero byte" : NULL};
    case TENON_KIND_STRING:
        return (struct verdict){103, converts(value, TENON_AS_STRING), words->text, NULL};
    case TENON_KIND_UCS:
        return (struct verdict){128, converts(value, TENON_AS_UCS), words->text,
                                IsString(value) ? " that is valid UTF-8" : NULL};
    case TENON_KIND_STRING_OR_UCS:
        return (struct verdict){129, converts(value, TENON_AS_STRING_OR_UCS), words->text, NULL};
    case TENON_KIND_CSET:
        return (struct verdict){104, converts(value, TENON_AS_CSET), words->text, NULL};
    case TENON_KIND_FLAG:
        return (struct verdict){171, tenon_is_flag(&value), words->boolean, NULL};
    case TENON_KIND_CALLABLE:
        return (struct verdict){106, tenon_can_call(value), words->callable, NULL};
    case TENON_KIND_LIST:
        return (struct verdict){108, value.dword == D_List, words->list, NULL};
    case TENON_KIND_SET:
        return (struct verdict){119, value.dword == D_Set, words->set, NULL};
    case TENON_KIND_TABLE:
        return (struct verdict){124, value.dword == D_Table, words->table, NULL};
    case TENON_KIND_HANDLE:
        return (struct verdict){-1,
                                value.dword == D_Handle &&
                                    strcmp(HandleBlk(value).class->handle_type->name, name) == 0,
                                name, " handle"};
    default:
        return (struct verdict){.is_taken = true};
    }
}

const char *host_word_for(const tenon_wording *words, struct descrip value)
{
    if (value.dword == TENON_UNFIT)
        return value.vword.sptr ? value.vword.sptr : "a value of another type";
    if (tenon_is_flag(&value))
        return value.dword == D_Yes ? words->yes : tenon_is_false(value) ? words->no : words->null;
    if (tenon_is_structure(value))
        return value.dword == D_List  ? words->list
               : value.dword == D_Set ? words->set
                                      : words->table;
    return tenon_is_function(value) ? words->callable : NULL;
}

static struct descrip describe(const tenon_wording *words, struct descrip value)
{
    const char *word = host_word_for(words, value);

    if (word)
        CMakeStr(word, &value);
    else
        tenon_brief_image(value.dword == D_Ucs ? tenon_text_bytes(&value) : &value, &value);
    return value;
}

/* Gives the pending error another text, and leaves it the same in every other way. */
#define REWORD(...)                                 \
    do {                                            \
        tenon_pending_error before = tenon_pending; \
        tenon_errorf(__VA_ARGS__);                  \
        before.text = tenon_pending.text;           \
        tenon_pending = before;                     \
    } while (0)

/* Returns whether this argument is the one at fault. */
static bool explain_argument(const struct call *call, int position)
{
    struct descrip value = position < call->argc ? call->args[position] : tenon_null();
    struct verdict verdict = judge(call, position, value);

    if (verdict.is_taken || verdict.error != tenon_pending.number ||
        (call->signature->parameters[position].qualifiers & TENON_OPTIONAL &&
         tenon_is_absent(value)))
        return false;

    struct descrip came = describe(call->wording, value);

    if (position >= call->argc)
        LitStr("left out", &came);
    REWORD("argument '%s' must be %s%s%s, not %.*s",
           call->signature->function->parameters[position].name, verdict.error < 0 ? "a " : "",
           verdict.wanted, verdict.proviso ? verdict.proviso : "", StrF(came));
    if (verdict.error < 0)
        tenon_pending.number = 123;
    return true;
}

static void explain(void *data)
{
    const struct call *call = data;

    for (int i = 0; call->signature && i < call->signature->function->n_parameters; i++) {
        if (explain_argument(call, i)) {
            tenon_pending.has_value = false;
            return;
        }
    }

    /* Any other image means something in every host. */
    if (tenon_is_flag(&tenon_pending.value)) {
        tenon_explain_error("%.*s%soffending value: %s", StrF(tenon_pending.detail),
                            StrLen(tenon_pending.detail) > 0 ? "; " : "",
                            host_word_for(call->wording, tenon_pending.value));
        tenon_pending.has_value = false;
    }
}

void tenon_explain_call(const tenon_wording *wording, const tenon_signature *signature,
                        const tenon_value *args, int argc)
{
    if (tenon_pending.has_value)
        host_run(explain, &(struct call){wording, signature, args, argc});
}

void tenon_explain_generator(const tenon_wording *wording, tenon_generator *generator)
{
    const struct b_proc *callee = generator->frame.callee;
    enum generator_state state = generator->state;

    generator->state = GENERATOR_RUNNING; /* One that is done does not keep its arguments alive. */
    tenon_explain_call(wording, tenon_signature_of(callee ? callee->function : NULL),
                       generator->args, generator->argc);
    generator->state = state;
}

static void refuse_value(void *what)
{
    host_refuse(123, "cannot pass %s to a plugin", (const char *)what);
}

bool tenon_refuse_value(const char *what)
{
    return host_run(refuse_value, (void *)what);
}

struct place {
    const tenon_function *function;
    intptr_t position;
};

static void name_argument(void *data)
{
    const struct place *place = data;

    if (place->position < tenon_count_named(place->function))
        REWORD("argument '%s': %.*s", place->function->parameters[place->position].name,
               StrF(tenon_pending.text));
    else
        REWORD("argument %d: %.*s", (int)place->position + 1, StrF(tenon_pending.text));
    CMakeStr(place->function->name, &tenon_pending.culprit);
}

void tenon_blame_argument(const tenon_signature *signature, intptr_t position)
{
    if (signature)
        host_run(name_argument, &(struct place){signature->function, position});
}
