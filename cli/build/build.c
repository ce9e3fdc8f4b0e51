/* `tenon build`: translates, compiles and links in a temporary folder, then puts the library in
 * place all at once, so that a failed build changes nothing and a running program is not hurt. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/build/plan.h"
#include "cli/build/shared_symbols.h"
#include "cli/build/tools.h"
#include "cli/unresolved.h"
#include "platform/compiler.h"
#include "platform/file.h"
#include "platform/interrupt.h"
#include "platform/path.h"
#include "support/map.h"
#include "support/paths.h"

struct build {
    struct invocation *invocation;
    struct arena *arena;
    struct plan plan;
    const char *root;     /* of the installation */
    const char *compiler; /* as CC gives it */
    const char *cxx;      /* as CXX gives it; or NULL, and then CC compiles C++ too */
    const char *folder;   /* temporary */
    bool compares_types;
    string_vector objects;
};

static void remove_entry(const char *name, void *folder)
{
    char path[FILENAME_MAX];

    if (snprintf(path, sizeof path, "%s/%s", (const char *)folder, name) < (int)sizeof path)
        platform_remove(path);
}

static void remove_folder(void *folder)
{
    platform_list_directory(folder, remove_entry, folder);
    platform_remove(folder);
}

static void release_interrupts(void *unused)
{
    (void)unused;
    platform_release_interrupts();
}

static const char *make_folder(struct invocation *invocation)
{
    platform_hold_interrupts();
    arena_defer(invocation->arena, release_interrupts, NULL);

    char *folder = arena_adopt(invocation->arena, platform_make_temporary_directory());

    if (!folder)
        cli_fail(invocation, "cannot make a temporary folder: %s", strerror(errno));
    arena_defer(invocation->arena, remove_folder, folder);
    return folder;
}

/* The tool has said what went wrong. */
static void run_or_stop(const struct build *build, struct tool *tool)
{
    if (build->plan.verbose)
        tool_show(tool);
    if (!tool_run(tool, NULL))
        diag_stop(build->invocation->diagnostics);
}

static bool compiler_accepts(const struct build *build, const char *flags)
{
    struct tool probe = {.invocation = build->invocation};
    const char *ignored;

    tool_add_words(&probe, build->compiler);
    tool_add_words(&probe, flags);
    tool_add_words(&probe, "-fsyntax-only -");
    return tool_run(&probe, &ignored);
}

/* Symbols carry no types, but GCC keeps them for link-time optimisation, and can compare them. Its
 * form of them changes with each release, so one compiler has to make them all. */
static bool can_compare_types(const struct build *build)
{
    return build->plan.sources.count > 1 && !build->cxx &&
           compiler_accepts(build, "-Werror -Wlto-type-mismatch -flto-partition=one -x c");
}

static void prepare_for_cxx(struct build *build)
{
    const char *chosen = getenv("CXX");
    bool is_for_target = build->plan.for_windows == platform_compiles_for_windows();

    if (chosen && chosen[strspn(chosen, " \t")] && is_for_target)
        build->cxx = chosen;
    else if (!compiler_accepts(build, "-x c++"))
        cli_fail(build->invocation, "%s cannot compile C++: install its g++, or name one in CXX",
                 build->compiler);
    vector_push(build->arena, &build->plan.sources,
                arena_printf(build->arena, "%s/include/tenon/cxx/catch.cpp", build->root));
}

/* Clang leaves its sanitizers' runtime out of a library unless it is asked, and keeps it in a
 * folder of its own. */
static void add_sanitizer_runtime(const struct build *build, struct tool *linker)
{
    struct tool probe = {.invocation = build->invocation};
    const char *folder;

    if (!has_option(&linker->words, "-fsanitize=", ""))
        return;
    tool_add_words(&probe, build->compiler);
    tool_add(&probe, "-print-runtime-dir");
    if (!tool_run(&probe, &folder))
        return;
    tool_add_words(linker, "-shared-libsan -Xlinker");
    tool_add(linker, arena_printf(build->arena, "-rpath=%.*s", (int)strcspn(folder, "\n"), folder));
}

/* The user's flags come last, so that they win. */
static void add_compiler_flags(const struct build *build, struct tool *cc, const char *own_flags,
                               bool is_for_cxx)
{
    tool_add_words(cc, build->plan.for_windows ? WINDOWS_PLUGIN_CFLAGS : PLUGIN_CFLAGS);
    tool_add_words(cc, own_flags);
    if (build->plan.object_folder)
        tool_add_words(cc, "-DTENON_PACKAGE -DTENON_LINKS_TO_RUNTIME -ffunction-sections "
                           "-fdata-sections");
    if (build->compares_types)
        tool_add_words(cc, "-flto -flto-partition=one -Werror=lto-type-mismatch");
    tool_add_words(cc, build->plan.catches ? "-fexceptions" : "");
    tool_add_words(cc, getenv(is_for_cxx ? "CXXFLAGS" : "CFLAGS"));
    tool_add_all(cc, is_for_cxx ? &build->plan.cxx_flags : &build->plan.cc_flags);
}

static struct tool start_compiler(const struct build *build, const char *own_flags, bool is_for_cxx)
{
    struct tool cc = {.invocation = build->invocation};

    tool_add_words(&cc, is_for_cxx && build->cxx ? build->cxx : build->compiler);
    add_compiler_flags(build, &cc, own_flags, is_for_cxx);
    return cc;
}

static void translate(const struct build *build, const char *source, const char *output)
{
    struct tool rtt = {.invocation = build->invocation};

    tool_add(&rtt, arena_printf(build->arena, "%s/bin/rtt" PLATFORM_PROGRAM_SUFFIX, build->root));
    tool_add_words(&rtt, build->plan.object_folder ? "" : "-x");
    tool_add_words(&rtt, build->plan.for_windows ? "--target windows" : "");
    tool_add_words(&rtt, build->plan.catches ? "--exceptions" : "");
    tool_add_words(&rtt, build->plan.checks_memory ? "--check-memory" : "");
    tool_add_all(&rtt, &build->plan.rtt_flags);

    /* Such flags as -D, -O and -march decide which macros a header defines. */
    struct tool flags = {.invocation = build->invocation};

    add_compiler_flags(build, &flags, "", false);
    for (size_t i = 0; i < flags.words.count; i++)
        tool_add(&rtt, arena_printf(build->arena, "--cc-option=%s", flags.words.items[i]));
    tool_add(&rtt, "-o");
    tool_add(&rtt, output);
    tool_add(&rtt, source);
    run_or_stop(build, &rtt);
}

/* Older compilers only warn of these mistakes, and the plugin would then compute with garbage. */
static const char compiling[] = "-c -Werror=implicit-function-declaration -Werror=int-conversion "
                                "-Werror=incompatible-pointer-types";

static void compile(struct build *build, const char *source)
{
    struct arena *arena = build->arena;
    const char *name = platform_base_name(source);
    const char *stem = arena_printf(arena, "%s/%zu-%.*s", build->folder, build->objects.count,
                                    (int)(platform_extension(name) - name), name);
    struct tool cc = start_compiler(build, is_cxx(source) ? "-c" : compiling, is_cxx(source));

    /* The translation is elsewhere, but its #include lines mean what they did beside the source. */
    if (is_rtl(source)) {
        const char *translation = arena_printf(arena, "%s.c", stem);

        translate(build, source, translation);
        tool_add(&cc, arena_printf(arena, "-iquote%s", path_beside(arena, source, ".")));
        tool_add(&cc, arena_printf(arena, "-fdebug-prefix-map=%s=.", build->folder));
        source = translation;
    }
    vector_push(arena, &build->objects, arena_printf(arena, "%s.o", stem));
    tool_add_words(&cc, getenv("CPPFLAGS"));
    tool_add(&cc, arena_printf(arena, "-I%s/include", build->root));
    tool_add(&cc, source);
    tool_add(&cc, "-o");
    tool_add(&cc, vector_last(&build->objects));
    run_or_stop(build, &cc);
}

/* Each name that the linker's messages give after `phrase`, once. */
static string_vector symbols_after(struct arena *arena, const char *messages, const char *phrase)
{
    struct map seen = {.arena = arena};
    string_vector symbols = {0};

    while ((messages = strstr(messages, phrase))) {
        messages += strlen(phrase);
        map_insert(&seen, messages, strcspn(messages, "'\n"));
    }
    for (size_t i = 0; i < seen.entries.count; i++)
        vector_push(arena, &symbols, seen.entries.items[i]->key);
    return symbols;
}

static void explain_link(const struct build *build, const char *messages)
{
    struct diagnostics *diagnostics = build->invocation->diagnostics;
    string_vector missing = symbols_after(build->arena, messages, "undefined reference to `");
    string_vector repeated = symbols_after(build->arena, messages, "multiple definition of `");
    const char **causes = build->plan.for_windows
                              ? unresolved_causes_unseen(build->arena, &missing)
                              : unresolved_causes(build->arena, &missing, build->plan.link_folders);

    for (size_t i = 0; i < missing.count; i++)
        diag_error(diagnostics, NOWHERE, "'%s' is undefined: %s%s", missing.items[i], causes[i],
                   build->plan.catches && !strpbrk(missing.items[i], "(: ")
                       ? "; if it is in C++, declare it extern \"C\" there"
                       : "");
    for (size_t i = 0; i < repeated.count; i++)
        diag_error(diagnostics, NOWHERE,
                   "'%s' is defined in more than one file: make it static, or define it once",
                   repeated.items[i]);
    if (strstr(messages, "lto-type-mismatch"))
        diag_error(diagnostics, NOWHERE,
                   "the files disagree about a type: declare that name once, in a header that "
                   "they all include");
}

/* `tenon package` adds C files to the command, and its users have the system's C++ library. */
static bool links_with_cxx(const struct build *build)
{
    return build->cxx && !build->plan.object_folder;
}

static void add_cxx_library(const struct build *build, struct tool *linker)
{
    bool is_static =
        build->plan.for_windows || has_option(&build->plan.link_inputs, "-static-libstdc++", "");

    if (links_with_cxx(build))
        tool_add_words(linker, is_static ? "-static-libstdc++" : "");
    else
        tool_add(linker, is_static ? "-l:libstdc++.a" : "-lstdc++");

    /* A package has a list of exports of its own, and a DLL exports only what asks to be. */
    if (build->plan.object_folder || build->plan.for_windows)
        return;
    tool_add(linker, "-Xlinker");
    tool_add(linker, arena_printf(build->arena, "--version-script=%s/include/tenon/cxx/exports.map",
                                  build->root));
}

static struct tool start_linker(const struct build *build)
{
    struct tool cc =
        start_compiler(build, build->plan.for_windows ? WINDOWS_PLUGIN_LDFLAGS : PLUGIN_LDFLAGS,
                       links_with_cxx(build));

    tool_add_words(&cc, getenv("LDFLAGS"));
    tool_add_all(&cc, &build->objects);
    tool_add_all(&cc, &build->plan.link_inputs);
    if (build->plan.catches)
        add_cxx_library(build, &cc);
    add_sanitizer_runtime(build, &cc);
    tool_add(&cc, "-lm");

    /* It has clock_gettime() and nanosleep() as well as threads. */
    if (build->plan.for_windows)
        tool_add(&cc, "-l:libwinpthread.a");
    return cc;
}

/* For `tenon package`, which adds the runtime and a host to that command. */
static int print_link_command(const struct build *build)
{
    struct tool cc = start_linker(build);

    for (size_t i = 0; i < cc.words.count; i++)
        printf("%s%c", cc.words.items[i], '\0');
    return STATUS_OK;
}

static void link_objects(const struct build *build, const char *library)
{
    struct tool cc = start_linker(build);
    const char *messages;

    tool_add(&cc, "-o");
    tool_add(&cc, library);
    if (build->plan.for_windows)
        shared_symbols_request(&cc, build->folder);
    if (build->plan.verbose)
        tool_show(&cc);

    bool linked = tool_run(&cc, &messages);
    fputs(messages, stderr);
    if (!linked) {
        explain_link(build, messages);
        diag_stop(build->invocation->diagnostics);
    }
}

static int run(struct invocation *invocation)
{
    struct build build = {
        .invocation = invocation,
        .arena = invocation->arena,
        .plan = plan_read(invocation),
    };

    build.compiler = platform_compiler(build.plan.for_windows);
    build.root = cli_root(invocation);
    build.folder = build.plan.object_folder ? build.plan.object_folder : make_folder(invocation);
    if (build.plan.catches)
        prepare_for_cxx(&build);
    build.compares_types = can_compare_types(&build);
    for (size_t i = 0; i < build.plan.sources.count; i++)
        compile(&build, build.plan.sources.items[i]);
    if (build.plan.object_folder)
        return print_link_command(&build);

    /* A DLL holds its own name, which those that link with it go by. */
    const char *name = build.plan.for_windows ? platform_base_name(build.plan.output) : "";
    const char *library =
        arena_printf(build.arena, "%s/%s", build.folder, strchr(name, '.') ? name : "library.out");
    link_objects(&build, library);
    if (build.plan.for_windows)
        shared_symbols_deliver(invocation, build.folder, build.plan.output);
    tool_deliver(invocation, library, build.plan.output, FILE_MODE_PROGRAM);
    return STATUS_OK;
}

const struct command build_command = {
    .name = "build",
    .usage = "FILE... [-o LIB] [OPTION...]",
    .summary = "Builds a plugin from RTL, C and C++ files.",
    .help = "  -o LIB            the library to write; by default, the first file's name with\n"
            "                    " PLATFORM_LIBRARY_SUFFIX ", in the current directory\n"
            "  -I DIR            search DIR for included files\n"
            "  -D NAME[=TEXT]    define a macro for rtt and the C compiler; -U undefines one\n"
            "  -L DIR, -l NAME   link with a library; a FILE may also be an object or a library\n"
            "  -h FILE, -t NAME  as for rtt; so are -P and -r\n"
            "  --checked         make a misuse of memory or of an accessor an error with its line\n"
            "  --target windows  build a DLL with MinGW; so does a LIB that ends in .dll\n"
            "  -v, --verbose     show the commands that are run\n"
            "\n"
            "Options that start with -O, -g, -W, -f, -m or -std= go to the C compiler, as do\n"
            "-isystem and -pthread. CC, CXX, CPPFLAGS, CFLAGS, CXXFLAGS and LDFLAGS have their\n"
            "usual meanings.\n",
    .run = run,
};
