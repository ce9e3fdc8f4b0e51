/* The API functions that have an inline case are still functions, and their names are still free. */

static int utf8_seq(int c)
{
    return -c;
}

//> own_names() => -6
function own_names()
    body {
        struct {
            int (*get_element)(int);
            int create_list;
        } mine = {.get_element = utf8_seq, .create_list = 2};
        int lgnext = 3;

        return C_integer mine.get_element(mine.create_list * lgnext);
    }
end

//> through_addresses("a\xc3\xa9") => [97,233]
function through_addresses(string s)
    body {
        void (*make)(word, dptr) = &create_list;
        int (*step)(char **) = utf8_iter;
        struct descrip codes, code;

        make(0, &codes);
        for (char *p = StrLoc(s); p < StrLoc(s) + StrLen(s);) {
            MakeInt(step(&p), &code);
            list_put(&codes, &code);
        }
        return codes;
    }
end

//> element([7, 8] | pair(5, 6), -3 to 3) => 7 8 7 8 5 6 5 6
//> element("ab", 1) => error 108 "ab"
function element(structure, C_integer i)
    body {
        dptr found = get_element(&structure, i);

        if (!found)
            fail;
        return *found;
    }
end
