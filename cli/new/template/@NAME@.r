"Generates the words of a text."
function words(C_string text) returns text pure parallel
    body {
        for (char *next = text; *(next += strspn(next, " "));) {
            word length = strcspn(next, " ");

            suspend string(length, next);
            next += length;
        }
        fail;
    }
end
