/* RTLD_DEEPBIND alone would put the C library before the host too, and a plugin would then have
 * another malloc() than a host that replaces it, and a stale `environ`. So what is opened that way
 * is a stub: a library with no code, whose list of dependencies is the order to search in.
 *
 *   1. LD_PRELOAD, by which the user means to override.
 *   2. The libraries that are added.
 *   3. The program and those it started with, as far as the C library. */
#include "platform/posix/scope.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/file.h"

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

enum { MOST_TAGS = 1024 };

/* The file, which the strings follow. */
struct contents {
    ElfW(Ehdr) header;
    ElfW(Phdr) segments[3];
    ElfW(Sym) no_symbol;
    ElfW(Dyn) tags[MOST_TAGS + 1];
};

struct scope_stub {
    struct contents contents;
    size_t tag_count;
    FILE *stream; /* Of the strings. */
    char *strings;
    size_t strings_size;
};

static void add_tag(struct scope_stub *stub, int tag, size_t value)
{
    if (stub->tag_count < MOST_TAGS)
        stub->contents.tags[stub->tag_count] = (ElfW(Dyn)){tag, {value}};
    stub->tag_count++;
}

void scope_add(struct scope_stub *stub, const char *library)
{
    add_tag(stub, DT_NEEDED, (size_t)ftell(stub->stream));
    fwrite(library, strlen(library) + 1, 1, stub->stream);
}

static void add_preloads(struct scope_stub *stub)
{
    const char *list = secure_getenv("LD_PRELOAD");
    char *names = strdup(list ? list : ""), *rest = names;

    for (const char *name; (name = strsep(&rest, ": "));)
        if (*name && dlopen(name, RTLD_LAZY | RTLD_NOLOAD))
            scope_add(stub, name);
    free(names);
}

/* The program's name is empty. The kernel's virtual library is the only other with no folder. */
static void add_host(struct scope_stub *stub, void *libc)
{
    struct link_map *module, *last;

    if (dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, (void *)&module) != 0 ||
        dlinfo(libc, RTLD_DI_LINKMAP, (void *)&last) != 0)
        return;
    for (; module && module->l_prev != last; module = module->l_next)
        if (!*module->l_name || strchr(module->l_name, '/'))
            scope_add(stub, module->l_name);
}

struct scope_stub *scope_start(const char *const *folders, size_t count)
{
    struct scope_stub *stub = calloc(1, sizeof *stub);

    if (!stub || !(stub->stream = open_memstream(&stub->strings, &stub->strings_size))) {
        free(stub);
        return NULL;
    }
    if (count)
        add_tag(stub, DT_RPATH, 0);
    for (size_t i = 0; i < count; i++)
        fprintf(stub->stream, "%s%s", i ? ":" : "", folders[i]);
    fputc('\0', stub->stream);
    add_preloads(stub);
    return stub;
}

static void describe(struct scope_stub *stub)
{
    struct contents *file = &stub->contents;
    size_t size = sizeof *file + stub->strings_size, tags = offsetof(struct contents, tags);

    add_tag(stub, DT_SYMTAB, offsetof(struct contents, no_symbol));
    add_tag(stub, DT_STRTAB, sizeof *file);
    add_tag(stub, DT_STRSZ, stub->strings_size);
    file->header = __ehdr_start;
    file->header.e_type = ET_DYN;
    file->header.e_phoff = offsetof(struct contents, segments);
    file->header.e_phnum = sizeof file->segments / sizeof *file->segments;
    file->header.e_entry = file->header.e_shoff = file->header.e_shnum = 0;
    file->header.e_shstrndx = SHN_UNDEF;
    file->segments[0] = (ElfW(Phdr)){.p_type = PT_LOAD,
                                     .p_flags = PF_R | PF_W,
                                     .p_filesz = size,
                                     .p_memsz = size,
                                     .p_align = (size_t)getpagesize()};
    file->segments[1] = (ElfW(Phdr)){.p_type = PT_DYNAMIC,
                                     .p_flags = PF_R | PF_W,
                                     .p_offset = tags,
                                     .p_vaddr = tags,
                                     .p_filesz = sizeof file->tags,
                                     .p_memsz = sizeof file->tags};
    file->segments[2] = (ElfW(Phdr)){.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W};
}

static bool write_stub(const struct scope_stub *stub, const char *path)
{
    FILE *file = platform_open(path, "wb");

    if (!file)
        return false;

    bool is_written = fwrite(&stub->contents, sizeof stub->contents, 1, file) &&
                      fwrite(stub->strings, stub->strings_size, 1, file);

    return fclose(file) == 0 && is_written;
}

bool scope_load(struct scope_stub *stub)
{
    /* A sanitizer's dlopen() ends the process at RTLD_DEEPBIND, for fear of losing its malloc(). */
    void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), *own = dlsym(libc, "dlopen");
    void *(*open_library)(const char *, int) = own ? (void *(*)(const char *, int))own : dlopen;
    char *folder = platform_make_temporary_directory(), *path = NULL;

    add_host(stub, libc);

    bool is_loaded = fclose(stub->stream) == 0 && folder;

    describe(stub);
    if (is_loaded && stub->tag_count <= MOST_TAGS && asprintf(&path, "%s/scope.so", folder) >= 0) {
        is_loaded = write_stub(stub, path) && open_library(path, RTLD_NOW | RTLD_DEEPBIND);
        remove(path);
        free(path);
    } else {
        is_loaded = false;
    }
    if (folder)
        remove(folder);
    free(folder);
    free(stub->strings);
    free(stub);
    return is_loaded;
}
