/* The memory of small counted handles, which are made 64 at a time and given out in order of
 * address.
 *
 * From malloc() they would lie among a host's own objects and scatter those, which makes the host's
 * collector several times slower once there are thousands. A slab also numbers its cells, so that a
 * host can find its object for a handle in an array. The monitor guards everything here. */
#include <limits.h>
#include <stdlib.h>

#include "platform/memory.h"
#include "runtime/classes/counted.h"

enum { CELLS = 64 };

/* These have given up their cells, and are kept so that their numbers are used again. */
static struct slab *retired;

static void open_slab(struct slab *slab, struct b_class *class)
{
    slab->link = &class->open_slabs;
    if ((slab->next = class->open_slabs))
        slab->next->link = &slab->next;
    class->open_slabs = slab;
}

static void shut_slab(const struct slab *slab)
{
    if ((*slab->link = slab->next))
        slab->next->link = slab->link;
}

static bool add_slab(struct b_class *class, size_t cell_size)
{
    static unsigned numbered;

    if (!retired) {
        if (numbered > UINT_MAX - CELLS || !(retired = calloc(1, sizeof *retired)))
            return false;
        retired->first_number = numbered + 1;
        numbered += CELLS;
    }

    struct slab *slab = retired;

    if (!(slab->cells = platform_allocate_aligned(CELLS * cell_size, TENON_HANDLE_ALIGNMENT)))
        return false;
    retired = slab->next;
    slab->cell_size = cell_size;
    slab->vacant = UINT64_MAX;
    open_slab(slab, class);
    return true;
}

struct counted *take_cell(struct b_class *class, size_t size)
{
    if (!class->open_slabs && !add_slab(class, size))
        return NULL;

    struct slab *slab = class->open_slabs;
    unsigned place = (unsigned)__builtin_ctzll(slab->vacant);
    struct counted *counted = memset(slab->cells + place * size, 0, size);

    if (!(slab->vacant &= slab->vacant - 1))
        shut_slab(slab);
    counted->slab = slab;
    counted->number = slab->first_number + place;
    return counted;
}

/* A class keeps its only open slab, even if that is empty. */
void return_cell(const struct counted *counted)
{
    struct b_class *class = handle_after(counted)->class;
    struct slab *slab = counted->slab;

    if (!slab->vacant)
        open_slab(slab, class);
    slab->vacant |= bit_in_slab(counted);
    if (slab->vacant != UINT64_MAX || !class->open_slabs->next)
        return;
    shut_slab(slab);
    platform_free_aligned(slab->cells);
    slab->next = retired;
    retired = slab;
}
