// SPDX-License-Identifier: GPL-2.0
#include "base/losses.h"

struct qperr_losses qperr_lost;
