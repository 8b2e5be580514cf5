// A forked process that exchanges JSON messages, one a line, and can be killed at any moment.
// Kernels run in one and lessons in another.
#pragma once

#include "kernels/base/data.h"
#include "kernels/base/error.h"

enum { CHANNEL_MESSAGE_LIMIT = 64 << 20 };

typedef struct Channel Channel;
typedef enum { CHANNEL_MESSAGE, CHANNEL_WAITING, CHANNEL_CLOSED } ChannelStatus;

int channel_fd(const Channel *channel);
// False when the other side is gone.
bool channel_send(Channel *channel, const json_t *message);
// Waits up to `timeout_ms` (-1: for ever). A malformed or oversized message closes the channel.
// Several messages can arrive together: after a poll, call until it says CHANNEL_WAITING.
ChannelStatus channel_receive(Channel *channel, int timeout_ms, json_t **message);

typedef struct Child {
    // Set it before starting a child that runs programs or makes folders. A keeper (keeper.h) then
    // sees that none of them is left, even if fplab is killed.
    bool kept;
    Channel *channel; // NULL while no process runs
    GPid pid;         // the keeper's, where there is one
    int lifeline;
    struct Child *next_kept;
} Child;

// Runs `serve` in a new process group with default signals, and /dev/null for input and output.
// The child ends when this process does. `child` must not move until it is stopped.
bool child_start(Child *child, void (*serve)(Channel *parent), GError **error);
// Kills the group and reaps the child, and returns its wait status; a kept child's is as keeper.h
// says. Does nothing when not started.
int child_stop(Child *child);
