/* Translates the input as RTL: the lexer, the preprocessor, the parser, the checks and the emitter.
 */
#include "platform/file.h"
#include "rtt/driver/translate.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *input, size_t size)
{
    static const rtt_options modes[] = {
        {.output = "prog.out"},
        {.output = "prog.out", .import_table = true, .depfile = "prog.d"},
        {.output = "prog.out", .subsidiary = true, .no_line_directives = true},
        {.output = "prog.out", .preprocess_only = true, .keep_layout = true},
    };
    struct file_status status;

    fuzz_unpack("prog.r", input, size);
    platform_remove("prog.out");

    bool translated = rtt_translate_file(&modes[size % (sizeof modes / sizeof *modes)], "prog.r");
    fuzz_require(translated == platform_file_status("prog.out", &status),
                 "there is output exactly when there is no error");
    return 0;
}
