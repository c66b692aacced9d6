/* Parses each line of its input as JSON and keeps nothing: the floor for a reader of journals. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        json_t *record = json_loadb(line, (size_t)length, 0, NULL);
        if (!record)
            return EXIT_FAILURE;
        json_decref(record);
    }
    free(line);
    return EXIT_SUCCESS;
}
