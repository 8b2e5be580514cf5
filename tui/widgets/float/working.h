// What the pictures of addition, multiplication and FMA have in common: an operation's trace,
// set out on a sheet that fills in stage by stage.
#pragma once

#include "tui/widgets/float/sheet.h"
#include "tui/widgets/float/spec.h"
#include "tui/widgets/float/stages.h"

typedef struct {
    NumberSettings settings;
    StagesSpec stages;
    Operands operands;
    LIST(const char *) names;
} WorkingSpec;
extern const Codec working_spec_codec;

typedef struct {
    Widget widget;
    FloatTrace trace;
    const char *names[3]; // of the operands
    bool unguarded;       // the adder has no G, R and S
    Stages stages;
    Sheet sheet;
} Working;

// Traces the operation, and has `fill` set it out unless a rule decides it, as for inf − inf.
bool working_load(Widget *widget, const WorkingSpec *spec, Operation operation,
                  const char *const *stage_names, void (*fill)(Working *working), GError **error);
// The label of the row that normalising gives. A long format leaves room only for a short one.
const char *working_normalised_label(const Working *working);
// Explains a row whose digits slid `right` places, or left if that is negative.
void working_normalise(Working *working, int stage, Row *row, int right);
// Adds the rows and the caption of the last rounding. A `reason` replaces the usual one.
void working_finish(Working *working, int stage, const char *reason);

int working_draw_moving(Working *working, Pane pane, int stage, const Row *moving);

// For a WidgetType.
int working_draw(Widget *widget, Pane pane, WidgetMoment moment);
int working_stage_count(const Widget *widget);
void working_clear(Widget *widget);
