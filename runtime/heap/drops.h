/* Prompt release of what a host drops.
 *
 * A plugin may have stored a value anywhere, so only a collection can tell whether a dropped one is
 * garbage. Each drop therefore asks for one at the next safe point. That takes microseconds while
 * the heap is small, and a token bucket holds such collections to a fixed share of the time however
 * large it is. Each kind of value has its own bucket, so a flood of one does not delay another. */
#ifndef RUNTIME_HEAP_DROPS_H
#define RUNTIME_HEAP_DROPS_H

#include "runtime/heap/heap.h"

#pragma GCC visibility push(hidden)

/* `kind` is any address that stands for the kind, such as a class's. */
void note_drop(const void *kind);

/* The lock's holder has made a value that it will have dropped by the time that it leaves. */
extern bool holder_has_lent;
void note_loans(void);

bool drops_are_waiting(void);

/* Collects if drops are waiting and can afford it, and says whether it did. Half of each bucket is
 * a reserve for when the host calls again, so that it then finds a run of drops all dealt with. */
bool collect_drops(bool may_use_reserve);

/* Set during that collection. What survives it only through a call in progress is dropped again
 * when the call ends. */
extern bool is_collecting_drops;

#pragma GCC visibility pop

#endif
