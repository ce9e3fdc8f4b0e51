/* The keywords, as functions: those that ask the operating system, and for the sake of string
 * invocation, those that the machine keeps. */
#include <platform/machine.h>
#include <platform/system.h>
#include <tenon.h>
#include <vm/host.h>

static struct tm local_time(void)
{
    time_t now = time(NULL);

    return *localtime(&now);
}

"&clock: the time of day, as hh:mm:ss."
function key_clock()
    body {
        struct tm now = local_time();

        return C_string buffprintf("%02d:%02d:%02d", now.tm_hour, now.tm_min, now.tm_sec);
    }
end

"&date: today's date, as yyyy/mm/dd."
function key_date()
    body {
        struct tm now = local_time();

        return C_string buffprintf("%04d/%02d/%02d", now.tm_year + 1900, now.tm_mon + 1,
                                   now.tm_mday);
    }
end

"&dateline: the date and the time, in English whatever the locale."
function key_dateline()
    body {
        static const char days[][sizeof "Wednesday"] = {
            "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
        static const char months[][sizeof "September"] = {
            "January", "February", "March",     "April",   "May",      "June",
            "July",    "August",   "September", "October", "November", "December"};
        struct tm now = local_time();

        return C_string buffprintf("%s, %s %d, %d  %d:%02d %s", days[now.tm_wday],
                                   months[now.tm_mon], now.tm_mday, now.tm_year + 1900,
                                   (now.tm_hour + 11) % 12 + 1, now.tm_min,
                                   now.tm_hour < 12 ? "am" : "pm");
    }
end

"&time: the processor time used, in milliseconds."
function key_time()
    body {
        return C_integer millisec();
    }
end

"&host: the name of this computer."
function key_host()
    body {
        char name[PLATFORM_HOST_NAME_SIZE];

        platform_host_name(name);
        return C_string name;
    }
end

"&version: which implementation this is. Programs look for the number after \"Version \"."
function key_version()
    body {
        return C_string buffprintf("Tenon Version %s (Object Icon)", tenon_version());
    }
end

"&features: generates the names of what this implementation has."
function key_features()
    body {
        static const char *const features[] = {
            "V2",    "Object Icon",     PLATFORM_SYSTEM_FEATURES,
            "ASCII", "co-expressions",  "large integers",
            "pipes", "system function", "dynamic loading",
            "Tenon"};

        for (size_t i = 0; i < ElemCount(features); i++)
            suspend C_string features[i];
        fail;
    }
end

#begdef MachineKeyword(name, constant)
function key_##name()
    body {
        struct descrip value;

        if (!icon_read_keyword(ICON_KEY_##constant, &value))
            fail;
        return value;
    }
end
#enddef

"&ascii: the cset of the codes below 128." MachineKeyword(ascii, ASCII)
"&break: fails. It marks a place for a debugger." MachineKeyword(break, BREAK)
"&cset: the cset of the codes below 256." MachineKeyword(cset, CSET)
"&current: the running co-expression." MachineKeyword(current, CURRENT)
"&digits: the cset of the decimal digits." MachineKeyword(digits, DIGITS)
"&dump: unless 0, variables are displayed when the program ends." MachineKeyword(dump, DUMP)
"&errorcoexpr: where the last trapped error was." MachineKeyword(errorcoexpr, ERRORCOEXPR)
"&errornumber: the number of the last trapped error." MachineKeyword(errornumber, ERRORNUMBER)
"&errortext: the text of the last trapped error." MachineKeyword(errortext, ERRORTEXT)
"&errorvalue: the offending value of the last one." MachineKeyword(errorvalue, ERRORVALUE)
"&fail: fails." MachineKeyword(fail, FAIL)
"&file: the path of the current source file." MachineKeyword(file, FILE)
"&handler: the co-expression that traps errors, or &null." MachineKeyword(handler, HANDLER)
"&lcase: the cset of the small letters." MachineKeyword(lcase, LCASE)
"&letters: the cset of the letters." MachineKeyword(letters, LETTERS)
"&level: how deep the current call is." MachineKeyword(level, LEVEL)
"&line: the number of the current source line." MachineKeyword(line, LINE)
"&main: the co-expression that the program began in." MachineKeyword(main, MAIN)
"&maxlevel: the limit on &level." MachineKeyword(maxlevel, MAXLEVEL)
"&no: the flag that is off, which is &null." MachineKeyword(no, NO)
"&null: the null value." MachineKeyword(null, NULL)
"&pos: the scanning position." MachineKeyword(pos, POS)
"&progname: the path of the program." MachineKeyword(progname, PROGNAME)
"&random: the seed of the random sequence." MachineKeyword(random, RANDOM)
"&source: the activator of the running co-expression." MachineKeyword(source, SOURCE)
"&subject: the text that is being scanned." MachineKeyword(subject, SUBJECT)
"&trace: how many more calls and returns to trace." MachineKeyword(trace, TRACE)
"&ucase: the cset of the capital letters." MachineKeyword(ucase, UCASE)
"&uset: the cset of all code points." MachineKeyword(uset, USET)
"&why: the reason for the library's last failure." MachineKeyword(why, WHY)
"&yes: the flag that is on." MachineKeyword(yes, YES)
