#include "harness/runner/channel.h"

#include <errno.h>
#include <sys/socket.h>

bool channel_send(int fd, const json_t *message)
{
    g_autofree char *text = json_dumps(message, JSON_COMPACT);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    for (size_t done = 0, length = strlen(line); done < length;) {
        ssize_t sent = send(fd, line + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

json_t *channel_from_path(const char *path)
{
    g_autofree char *escaped = g_strescape(path, NULL);
    return json_string(escaped);
}

char *channel_to_path(const json_t *text)
{
    return g_strcompress(json_is_string(text) ? json_string_value(text) : "");
}
