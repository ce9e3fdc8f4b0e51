"Generates the words of a text."
function words(text s[n]) returns text pure parallel
    body {
        for (size_t start = 0, i = 0; i <= n; i++)
            if (i == n || s[i] == ' ') {
                if (i > start)
                    suspend string(i - start, s + start);
                start = i + 1;
            }
        fail;
    }
end
