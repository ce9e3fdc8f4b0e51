/* Typed places in memory. Each function throws rather than go past what is known to be there. */
#ifndef PLUGINS_FFI_PLACE_H
#define PLUGINS_FFI_PLACE_H

#include "plugins/ffi/base.h"
#include "plugins/ffi/prototype/types.h"

#define FOREIGN_UNKNOWN SIZE_MAX

struct place {
    char *address;
    struct c_type *type; /* Of one element, if `is_array`. */
    size_t count;        /* Of an array's elements, or FOREIGN_UNKNOWN. */
    size_t room;         /* How many bytes are there, or FOREIGN_UNKNOWN. */
    bool is_array, is_const;
    bool is_traced; /* The collector follows the pointers that are stored there. */
};

/* Zeroed memory in the heap, alive while anything points into it. A NUL follows its end. */
struct place foreign_allocate(struct c_type *type);
struct place foreign_allocate_array(struct c_type *element, size_t count);

/* What a pointer from C points at. */
struct place foreign_target(const struct c_type *pointer_type, void *address);

/* Takes the same memory for one `type`, or for an array of `count`. */
void foreign_retype(struct place *place, struct c_type *type);
void foreign_retype_as_array(struct place *place, struct c_type *element, size_t count);

/* Moves to an element or member, by each index or name in turn. */
void foreign_follow(struct place *place, const struct descrip *path, int length);

/* How many bytes the place's value has, all of which are there. */
size_t foreign_size_of(const struct place *place);

void foreign_require_size(const struct c_type *type);
void foreign_require_room(const struct place *place, size_t size);
void foreign_require_writable(const struct place *place);

#endif
