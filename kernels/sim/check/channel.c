#include "kernels/sim/check/channel.h"

#include "kernels/sim/run/machine.h"

// Past any of these, following channels would cost too much time or memory.
enum { LEARNED_LIMIT = 2048, CHANNEL_LIMIT = 1 << 17, FACT_LIMIT = 1 << 22 };
enum { EFFORT_ALLOWED = 10000000, EFFORT_AN_INSTRUCTION = 500 };
enum { WARP_SHIFT = 5 };

// "Whatever the subject did before `covers` is over", known to those who read from `since` on.
typedef struct {
    Time since, covers;
    guint earlier; // 1 + the index of the previous fact about the same subject, or 0
} Fact;

// A channel to search. Unless `acquired`, it serves only to lead to channels that were.
typedef struct {
    OrderChannel *channel;
    Time read_at;
    bool acquired;
} Lead;

// A subject is some threads, or a channel as read or as acquired. Only the first are odd.
static void *threads_subject(const SyncOrder *order, About about, ThreadId thread) {
    int shift = about == ABOUT_THREAD ? 0 : about == ABOUT_WARP ? WARP_SHIFT : order->block_shift;
    return GSIZE_TO_POINTER((gsize)(thread >> shift) << 3 | about << 1 | 1);
}

static void *channel_subject(OrderChannel *channel, bool acquired) {
    return (char *)channel + 2 * acquired;
}

static guint channel_hash(const void *pointer) {
    const OrderChannel *channel = pointer;
    return g_int64_hash(&channel->address) + channel->block * 31;
}

static gboolean channel_equal(const void *left, const void *right) {
    const OrderChannel *a = left, *b = right;
    return a->address == b->address && a->block == b->block;
}

static void channel_discard(void *pointer) {
    OrderChannel *channel = pointer;
    g_array_unref(channel->facts);
    g_hash_table_unref(channel->latest);
    g_ptr_array_unref(channel->sources);
    g_free(channel);
}

SyncOrder *sim_order_new(int block_shift) {
    SyncOrder *order = g_new0(SyncOrder, 1);
    order->now = 1;
    order->block_shift = block_shift;
    order->channels = g_hash_table_new_full(channel_hash, channel_equal, channel_discard, NULL);
    order->search = g_array_new(false, false, sizeof(Lead));
    return order;
}

void sim_order_free(SyncOrder *order) {
    g_hash_table_unref(order->channels);
    g_array_unref(order->search);
    g_free(order);
}

OrderChannel *sim_channel_find(SyncOrder *order, const Warp *warp, uint64_t address,
                               MemoryScope scope, bool make) {
    OrderChannel key = {.address = address,
                        .block =
                            scope == SCOPE_BLOCK ? warp->first_thread >> order->block_shift : 0};
    OrderChannel *channel = g_hash_table_lookup(order->channels, &key);
    if (channel || !make)
        return channel;
    key.number = g_hash_table_size(order->channels);
    key.facts = g_array_new(false, false, sizeof(Fact));
    key.latest = g_hash_table_new(NULL, NULL);
    key.sources = g_ptr_array_new();
    channel = g_memdup2(&key, sizeof key);
    g_hash_table_add(order->channels, channel);
    order->has_channels = true;
    order->overwhelmed |= g_hash_table_size(order->channels) > CHANNEL_LIMIT;
    return channel;
}

// What the channel said of a subject to someone who read it at that time.
static Time covered(const OrderChannel *channel, void *subject, Time read_at) {
    for (guint next = GPOINTER_TO_UINT(g_hash_table_lookup(channel->latest, subject)); next;) {
        Fact fact = g_array_index(channel->facts, Fact, next - 1);
        if (fact.since <= read_at)
            return fact.covers;
        next = fact.earlier;
    }
    return 0;
}

static bool add_fact(SyncOrder *order, OrderChannel *channel, void *subject, Time covers) {
    guint earlier = covers ? GPOINTER_TO_UINT(g_hash_table_lookup(channel->latest, subject)) : 0;
    if (covers <= (earlier ? g_array_index(channel->facts, Fact, earlier - 1).covers : 0))
        return false;
    order->overwhelmed |= ++order->fact_count > FACT_LIMIT;
    Fact fact = {order->now, covers, earlier};
    g_array_append_val(channel->facts, fact);
    g_hash_table_insert(channel->latest, subject, GUINT_TO_POINTER(channel->facts->len));
    return true;
}

bool sim_channel_tell(SyncOrder *order, OrderChannel *channel, About about, ThreadId thread,
                      Time covers) {
    return add_fact(order, channel, threads_subject(order, about, thread), covers);
}

// A Reading is kept in a table's pointer.
static Reading unpack(const void *value) {
    return (Reading){(Time)GPOINTER_TO_SIZE(value), (Time)(GPOINTER_TO_SIZE(value) >> 32)};
}

static void *pack(Reading reading) {
    return GSIZE_TO_POINTER((gsize)reading.acquired_at << 32 | reading.read_at);
}

typedef struct {
    GHashTableIter iterator;
    OrderChannel *channel;
    Reading reading;
} Walk;

static bool walk_on(Walk *walk, Learned *learned) {
    void *channel, *value;
    if (learned && !walk->channel)
        g_hash_table_iter_init(&walk->iterator, learned);
    if (!learned || !g_hash_table_iter_next(&walk->iterator, &channel, &value))
        return false;
    walk->channel = channel;
    walk->reading = unpack(value);
    return true;
}

// Not by pointer, so that a search takes the same course in every run.
static guint channel_number(const void *channel) {
    return ((const OrderChannel *)channel)->number;
}

void sim_learn(SyncOrder *order, Learned **learned, OrderChannel *channel, Reading reading) {
    if (!*learned)
        *learned = g_hash_table_new(channel_number, NULL);
    Reading old = unpack(g_hash_table_lookup(*learned, channel));
    g_hash_table_insert(*learned, channel,
                        pack((Reading){MAX(old.read_at, reading.read_at),
                                       MAX(old.acquired_at, reading.acquired_at)}));
    order->overwhelmed |= g_hash_table_size(*learned) > LEARNED_LIMIT;
}

void sim_hand_over(SyncOrder *order, Learned **from, Learned **to) {
    for (Walk walk = {0}; walk_on(&walk, *from);)
        sim_learn(order, to, walk.channel, walk.reading);
    g_clear_pointer(from, g_hash_table_unref);
}

void sim_acquire(SyncOrder *order, Learned *from, Learned **to) {
    for (Walk walk = {0}; walk_on(&walk, from);) {
        Reading acquired = {walk.reading.read_at, walk.reading.read_at};
        if (from == *to)
            g_hash_table_iter_replace(&walk.iterator, pack(acquired));
        else if (walk.reading.acquired_at < acquired.acquired_at)
            sim_learn(order, to, walk.channel, acquired);
    }
}

void sim_channel_pass_on(SyncOrder *order, OrderChannel *channel, Learned *learned) {
    for (Walk walk = {0}; walk_on(&walk, learned);) {
        order->effort++;
        if (walk.channel == channel)
            continue;
        if (!g_hash_table_contains(channel->latest, channel_subject(walk.channel, false)))
            g_ptr_array_add(channel->sources, walk.channel);
        add_fact(order, channel, channel_subject(walk.channel, false), walk.reading.read_at);
        // A fence empties the cache for the whole block, and for no other.
        if (channel->block)
            add_fact(order, channel, channel_subject(walk.channel, true), walk.reading.acquired_at);
    }
}

static void add_lead(SyncOrder *order, Lead lead, Time after) {
    OrderChannel *channel = lead.channel;
    order->effort++;
    // What was read before the access was made cannot say that it is over.
    if (lead.read_at <= after || (channel->search_number[lead.acquired] == order->search_number &&
                                  channel->searched_at[lead.acquired] >= lead.read_at))
        return;
    channel->search_number[lead.acquired] = order->search_number;
    channel->searched_at[lead.acquired] = lead.read_at;
    g_array_append_val(order->search, lead);
}

static void add_leads(SyncOrder *order, OrderChannel *channel, Reading reading, bool needs_fence,
                      Time after) {
    add_lead(order, (Lead){channel, needs_fence ? reading.acquired_at : reading.read_at, true},
             after);
    if (needs_fence && channel->block)
        add_lead(order, (Lead){channel, reading.read_at, false}, after);
}

bool sim_is_too_much(const SyncOrder *order, uint64_t instructions) {
    return order->effort > EFFORT_ALLOWED + EFFORT_AN_INSTRUCTION * instructions;
}

bool sim_order_learned(Machine *machine, OrderQuestion question) {
    SyncOrder *order = machine->order;
    if (!order->has_channels)
        return order->overwhelmed;
    const Warp *warp = question.warp;
    Learned *own[] = {warp->order.lane_learned[question.lane], warp->order.learned,
                      warp->block->order.learned};
    order->search_number++;
    g_array_set_size(order->search, 0);
    for (size_t level = 0; level < G_N_ELEMENTS(own); level++)
        for (Walk walk = {0}; walk_on(&walk, own[level]);)
            add_leads(order, walk.channel, walk.reading, question.needs_fence, question.time);
    for (guint next = 0; next < order->search->len && !order->overwhelmed; next++) {
        Lead lead = g_array_index(order->search, Lead, next);
        for (About about = ABOUT_THREAD; lead.acquired && about <= ABOUT_BLOCK; about++)
            if (question.time <
                covered(lead.channel, threads_subject(order, about, question.thread), lead.read_at))
                return true;
        for (guint s = 0; s < lead.channel->sources->len; s++) {
            OrderChannel *source = lead.channel->sources->pdata[s];
            Reading reading = {
                covered(lead.channel, channel_subject(source, false), lead.read_at),
                lead.acquired ? 0
                              : covered(lead.channel, channel_subject(source, true), lead.read_at)};
            add_leads(order, source, reading, !lead.acquired, question.time);
        }
        order->overwhelmed |= sim_is_too_much(order, machine->instructions);
    }
    return order->overwhelmed;
}
