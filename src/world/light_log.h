// What the world records for light to redo. None of it allocates, so light makes no edit fail.
#ifndef NOOK_WORLD_LIGHT_LOG_H
#define NOOK_WORLD_LIGHT_LOG_H

#include "state.h"

void nook_log_edit(nook_world *world, nook_slot *slot, int cell, uint16_t old_id, uint16_t new_id);
void nook_log_stale(nook_world *world, nook_slot *slot, nook_cause cause);
void nook_log_forget(nook_world *world, nook_slot *slot); // For a slot that is leaving.

#endif
