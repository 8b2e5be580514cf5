#include "tui/widgets/lanes/replay.h"

#include "kernels/base/language.h"

enum { LINE_LIMIT = 1 << 24, ARRAY_LIMIT = 1000 };

// A mask may be negative, as Lua's ~0 is.
static bool read_mask(Decoder *decoder, const json_t *json, void *value, GError **error) {
    int64_t mask = 0;
    bool read = decode_into(decoder, &int64_codec, json, &mask, error);
    *(LaneMask *)value = (LaneMask)mask;
    return read;
}

static bool read_value(Decoder *decoder, const json_t *json, void *value, GError **error) {
    LaneValue *lane = value;
    lane->known = !json_is_false(json);
    return !lane->known || decode_into(decoder, &real_codec, json, &lane->number, error);
}

#define MASK(Type, member) FIELD_OF(Type, member, &lane_mask_codec)
#define LINE(Type, member) FIELD(Type, member, .high = LINE_LIMIT)

const Codec lane_mask_codec = {sizeof(LaneMask), .read = read_mask};
static const Codec value_codec = {sizeof(LaneValue), .read = read_value};
static const Codec state_codec =
    ENUMERATION(LaneState, "ready", "rejoin", "warp", "barrier", "done");
static const Codec place_codec = RECORD(
    LanePlace, NULL, MASK(LanePlace, lanes), MASK(LanePlace, waits_for),
    FIELD_OF(LanePlace, state, &state_codec), LINE(LanePlace, line), LINE(LanePlace, ptx_line));
static const Codec access_codec =
    RECORD(TracedAccess, NULL, FIELD(TracedAccess, lane, .high = LANES - 1),
           FIELD(TracedAccess, array, .high = ARRAY_LIMIT),
           FIELD(TracedAccess, index, .high = SIM_SHARED_LIMIT), FIELD(TracedAccess, value),
           FIELD(TracedAccess, unset));
static const Codec move_codec = RECORD(
    Move, NULL, MASK(Move, lanes), LINE(Move, line), LINE(Move, ptx_line), LINE(Move, ptx_last),
    FIELD(Move, choice), FIELD_LIST(Move, groups, &place_codec, .most = LANES),
    FIELD_LIST(Move, values, &value_codec), FIELD_LIST(Move, reads, &access_codec),
    FIELD_LIST(Move, writes, &access_codec), FIELD_LIST(Move, findings, &sim_finding_codec));
static const Codec array_codec = RECORD(
    SharedArray, NULL, FIELD(SharedArray, name, .required = true), FIELD(SharedArray, bytes));
const Codec trace_codec =
    RECORD(Trace, NULL, FIELD(Trace, block), FIELD(Trace, warp), MASK(Trace, lanes),
           FIELD_LIST(Trace, arrays, &array_codec, .most = ARRAY_LIMIT),
           FIELD_LIST(Trace, start, &place_codec, .most = LANES),
           FIELD_LIST(Trace, moves, &move_codec, .required = true, .most = SIM_TRACE_MOVE_LIMIT),
           FIELD(Trace, truncated), FIELD(Trace, paused),
           FIELD_LIST(Trace, open, &lane_mask_codec, .most = LANES));

void replay_clear(Replay *replay) {
    g_free(replay->moves);
    *replay = (Replay){0};
}

static bool note_accesses(const Trace *trace, Move *move, Accesses accesses, GError **error) {
    for (int i = 0; i < accesses.count; i++) {
        const TracedAccess *access = &accesses.items[i];
        if (access->array >= trace->arrays.count)
            return fail(error, _("the trace has no array %d"), access->array);
        SharedArray *array = &trace->arrays.items[access->array];
        array->length = MAX(array->length, access->index + 1);
        move->too_early |= access->unset;
    }
    return true;
}

bool replay_load(Replay *replay, const Trace *trace, GError **error) {
    replay_clear(replay);
    *replay =
        (Replay){trace, g_new(Move, trace->moves.count + 1), trace->moves.count, .first_race = 0};
    replay->moves[0] = (Move){.groups = trace->start};
    for (int i = 1; i <= replay->last; i++) {
        Move *move = &replay->moves[i];
        *move = trace->moves.items[i - 1];
        if (!note_accesses(trace, move, move->reads, error) ||
            !note_accesses(trace, move, move->writes, error))
            return false;
        move->started = move[-1].started | move->lanes;
        move->faulty = move->too_early || move->findings.count > 0;
        if (!replay->first_race && move_finding(move) && move_finding(move)->kind == SIM_RACE)
            replay->first_race = i;
    }
    return true;
}

void replay_places(const Replay *replay, int move, LanePlace places[LANES]) {
    LanePlaces groups = replay->moves[move].groups;
    for (int lane = 0; lane < LANES; lane++) {
        places[lane] = (LanePlace){.state = LANE_ABSENT};
        for (int i = 0; i < groups.count; i++)
            if (lane_in(groups.items[i].lanes, lane))
                places[lane] = groups.items[i];
    }
}

bool replay_value(const Replay *replay, int move, int lane, double *value) {
    const Move *made = &replay->moves[move];
    if (!lane_in(made->started, lane) || lane >= made->values.count ||
        !made->values.items[lane].known)
        return false;
    *value = made->values.items[lane].number;
    return true;
}

const SimFinding *move_finding(const Move *move) {
    for (int i = 0; i < move->findings.count; i++)
        if (move->findings.items[i].kind == SIM_RACE)
            return &move->findings.items[i];
    return move->findings.count > 0 ? move->findings.items : NULL;
}

void replay_slots(const Replay *replay, int move, int array, int first, int count, Slot *slots) {
    for (int i = 0; i < count; i++)
        slots[i] = (Slot){0};
    for (int made = 1; made <= move; made++) {
        // A read counts too: another warp may have written what it saw.
        for (int write = 0; write < 2; write++) {
            Accesses accesses = write ? replay->moves[made].writes : replay->moves[made].reads;
            for (int i = 0; i < accesses.count; i++) {
                const TracedAccess *access = &accesses.items[i];
                if (access->array != array || access->index < first ||
                    access->index >= first + count)
                    continue;
                Slot *slot = &slots[access->index - first];
                slot->value = access->value;
                slot->known = !access->unset;
                slot->read |= made == move && !write;
                slot->written |= made == move && write;
                slot->read_unset |= made == move && access->unset;
            }
        }
    }
}
