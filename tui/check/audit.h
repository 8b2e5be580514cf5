// Takes a lesson as a thorough student would, with no terminal, and reports what goes wrong.
#pragma once

#include "tui/visit/visit.h"

typedef struct {
    bool vary;      // a lesson's inputs are also given other values, ordinary and extreme
    int seeds;      // at each level of a topic, the exercises of the seeds from 1 to this are tried
    int step_seeds; // the same for each seeded step of a lesson
    void (*show)(const Grid *page, int rows); // if it is set, it is given each page that is new
} AuditPlan;

// Each adds a message to `problems` for each fault, and returns how many pages were drawn.
int audit_lesson(Visit *visit, AuditPlan plan, GPtrArray *problems);
int audit_topic(Visit *visit, AuditPlan plan, GPtrArray *problems);
