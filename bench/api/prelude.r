/* What the rows of calls.txt share. Their functions are appended to this file. */
#define MOST 1000
#define EACH(count) for (k = 1; k <= (count); k++)
#define AT(d, index) get_element(&d, index)
#define END(d) (StrLoc(d) + StrLen(d))

static struct item {
    struct item *next;
} items[MOST];

static uword hash_item(struct item *item)
{
    return hashptr(item);
}

#passthru static DefineHash(, struct item) chains = {16, hash_item};

/* A C string of `n` bytes, outside the heap. */
static char *text(word n)
{
    static char bytes[MOST + 1];

    if (!bytes[0])
        memset(bytes, 'x', MOST);
    return bytes + MOST - n;
}
