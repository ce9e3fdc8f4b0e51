/* Stands for a third party's header, whose macros hide storage from the random bodies. */
#include <arpa/inet.h>
#include <stdint.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <sys/select.h>

typedef uintptr_t cell;
typedef cell two_cells[2];
typedef cell lanes __attribute__((vector_size(32)));
typedef struct {
    cell first, rest[2];
} trio;

struct link {
    cell value;
    SLIST_ENTRY(link) next;
};

#define TRIO(x, y) ((trio){x, {y, 1}})
#define ORIGIN ((trio){4, {5, 6}})
#define CELLS(...) ((two_cells){__VA_ARGS__})
#define ADDRESS(lvalue) (&(lvalue))
#define REFERENCE &
#define PRIMES 2, 3, 5
#define ALIGNED(n) __attribute__((aligned(n)))
#define WIDE __attribute__((vector_size(64)))
#define PACKED __attribute__((packed))
#define BEGIN_PACKING _Pragma("pack(push, 2)")
#define END_PACKING _Pragma("pack(pop)")
#define LET(name, value) __auto_type name = (value)
#define TWICE(x)            \
    ({                      \
        cell twice_x = (x); \
        twice_x + twice_x;  \
    })
