/* Handlers for small integers and reals. */

#define REAL_ARITHMETIC(left, operator, right)             \
    if (!is_small_number(left) || !is_small_number(right)) \
        goto OPERATOR_handler;                             \
    double real = as_real(left) operator as_real(right);   \
    if (TENON_UNLIKELY(!isfinite(real)))                   \
        goto OPERATOR_handler;                             \
    MakeReal(real, A);                                     \
    NEXT

#define ARITHMETIC(name, overflows, operator)                                       \
    HANDLER(name)                                                                   \
    {                                                                               \
        dptr left = B, right = C;                                                   \
        word integer;                                                               \
                                                                                    \
        if (both_integers(left, right)) {                                           \
            if (TENON_UNLIKELY(overflows(IntVal(*left), IntVal(*right), &integer))) \
                goto OPERATOR_handler;                                              \
            MakeInt(integer, A);                                                    \
            NEXT;                                                                   \
        }                                                                           \
        REAL_ARITHMETIC(left, operator, right);                                     \
    }

ARITHMETIC(ADD, __builtin_add_overflow, +)
ARITHMETIC(SUBTRACT, __builtin_sub_overflow, -)
ARITHMETIC(MULTIPLY, __builtin_mul_overflow, *)

HANDLER(DIVIDE)
{
    dptr left = B, right = C;

    if (both_integers(left, right)) {
        if (TENON_UNLIKELY(IntVal(*right) <= 0))
            goto OPERATOR_handler;
        MakeInt(IntVal(*left) / IntVal(*right), A);
        NEXT;
    }
    REAL_ARITHMETIC(left, /, right);
}

HANDLER(REMAINDER)
{
    dptr left = B, right = C;

    if (!both_integers(left, right) || TENON_UNLIKELY(IntVal(*right) <= 0))
        goto OPERATOR_handler;
    MakeInt(IntVal(*left) % IntVal(*right), A);
    NEXT;
}

HANDLER(NEGATE)
{
    dptr operand = B;

    if (IsCInteger(*operand) && IntVal(*operand) != MinWord)
        MakeInt(-IntVal(*operand), A);
    else if (operand->dword == D_Real)
        MakeReal(-RealVal(*operand), A);
    else
        goto OPERATOR_handler;
    NEXT;
}

/* Adds `c` to the variable that `b` holds and goes to `next`, or else just goes on. */
HANDLER(ADD_TO)
{
    dptr variable = icon_in_frame(fp, pc->b), total = VarLoc(*variable), amount = C;
    word sum;

    if (TENON_UNLIKELY(!icon_is_pointer(variable)))
        NEXT;
    if (both_integers(total, amount)) {
        if (TENON_UNLIKELY(__builtin_add_overflow(IntVal(*total), IntVal(*amount), &sum)))
            NEXT;
        IntVal(*total) = sum;
    } else {
        if (total->dword != D_Real || !is_small_number(amount) ||
            !isfinite(RealVal(*total) + as_real(amount)))
            NEXT;
        RealVal(*total) += as_real(amount);
    }
    GO(pc->next);
}

#define COMPARISON(name, operator)                             \
    HANDLER(name)                                              \
    {                                                          \
        dptr left = B, right = C;                              \
                                                               \
        if (both_integers(left, right)) {                      \
            if (!(IntVal(*left) operator IntVal(*right)))      \
                FAIL;                                          \
            MakeInt(IntVal(*right), A);                        \
            NEXT;                                              \
        }                                                      \
        if (!is_small_number(left) || !is_small_number(right)) \
            goto OPERATOR_handler;                             \
        if (!(as_real(left) operator as_real(right)))          \
            FAIL;                                              \
        MakeReal(as_real(right), A);                           \
        NEXT;                                                  \
    }

COMPARISON(NUM_EQ, ==)
COMPARISON(NUM_NE, !=)
COMPARISON(NUM_LT, <)
COMPARISON(NUM_LE, <=)
COMPARISON(NUM_GT, >)
COMPARISON(NUM_GE, >=)

/* The state is the latest result, and then the step with how many results remain. Counting them
 * beforehand leaves no overflow to check for. */
HANDLER(TO)
{
    dptr first = B, last = C, by = D, state = STATE;
    word from = IntVal(*first), to = IntVal(*last), step = IntVal(*by);

    if (!both_integers(first, last) || !IsCInteger(*by) || step == 0) {
        tenon_make(0, 0, &state[1]);
        SLOWLY(icon_start_operation(fp, pc, state));
    }
    if (step > 0 ? from > to : from < to)
        FAIL;

    uword distance = step > 0 ? (uword)to - (uword)from : (uword)from - (uword)to;
    uword stride = step > 0 ? (uword)step : -(uword)step;

    MakeInt(from, &state[0]);
    tenon_make(step, (word)(stride == 1 ? distance : distance / stride), &state[1]);
    MakeInt(from, A);
    NEXT;
}

HANDLER(TO_NEXT)
{
    dptr state = STATE;

    if (TENON_UNLIKELY(state[1].vword.integer == 0)) {
        if (IsCInteger(state[0]))
            FAIL;
        SLOWLY(icon_resume_operation(fp, pc, state));
    }
    state[1].vword.integer = (word)((uword)state[1].vword.integer - 1);
    MakeInt(IntVal(state[0]) += state[1].dword, A);
    GO(pc->next);
}
