/* Everyday arguments and results. peer_lua.c and peer_python.c do the same work. */

function mean(C_double x, C_double y)
    body { return C_double (x + y) / 2; }
end

function shout(string s)
    body {
        char *loud = alcstr(NULL, StrLen(s));
        for (word i = 0; i < StrLen(s); i++)
            loud[i] = (char)oi_toupper(StrLoc(s)[i]);
        return string(StrLen(s), loud);
    }
end

function split(string s)
    body {
        struct descrip parts, part;
        create_list(0, &parts);
        for (word start = 0, i = 0; i < StrLen(s); i++) {
            if (StrLoc(s)[i] == ' ') {
                MakeStr(StrLoc(s) + start, i - start, &part);
                list_put(&parts, &part);
                start = i + 1;
            }
        }
        return parts;
    }
end

function sum_list(list numbers)
    body {
        word sum = 0, n;
        for (word i = 0; i < ListBlk(numbers).size; i++, sum += n)
            if (!cnv:C_integer(ListBlk(numbers).slots[i], n))
                runerr(101, numbers);
        return C_integer sum;
    }
end

function sum_arguments(numbers[count])
    body {
        word sum = 0, n;
        for (int i = 0; i < count; i++, sum += n)
            if (!cnv:C_integer(numbers[i], n))
                runerr(101, numbers[i]);
        return C_integer sum;
    }
end

function sum_values(table t)
    body {
        struct tenon_cursor cursor = {0};
        struct descrip key, value;
        word sum = 0, n;
        for (; table_next(&t, &cursor, &key, &value); sum += n)
            if (!cnv:C_integer(value, n))
                runerr(101, value);
        return C_integer sum;
    }
end
