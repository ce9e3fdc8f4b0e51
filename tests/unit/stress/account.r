/* Ordinary functions, of every shape, on a handle type that test_counted.c makes counted. Each
 * changes the balance with no lock of its own. */
#include <sched.h>

handle Account { word balance; struct descrip note; int *cleanups; }
    cleanup {
        if (self->cleanups)
            ++*self->cleanups;
    }
end

function account()
    body {
        Account made = new Account;

        return handle(made);
    }
end

function calling_nothing(Account a)
    body { return C_integer ++a->balance; }
end

function converting_late(a)
    if !cnv:Account(a) then runerr(219)
    body {
        sched_yield();
        return C_integer ++a->balance;
    }
end

function transfer(Account from, Account to)
    body {
        from->balance--;
        unlocked { sched_yield(); }
        return C_integer ++to->balance;
    }
end

function stepping(Account a)
    body {
        for (;;)
            suspend C_integer ++a->balance;
    }
    cleanup { a->balance++; }
end

function throwing(Account a)
    body {
        a->balance++;
        fatalerr(205, NULL);
    }
end

function calling_back(Account a, f)
    body {
        tended struct descrip got;

        call_value(&f, 0, NULL, &got);
        return C_integer a->balance;
    }
end

function annotate(Account a, note)
    body {
        a->note = note;
        return nulldesc;
    }
end
