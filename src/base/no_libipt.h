/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

/* What a build without libipt tells the user. */

#define LIBIPT_ABSENCE "perfvet was built without"
#define LIBIPT_REMEDY "install libipt-dev, which Debian has only for x86, and build perfvet again"
#define LIBIPT_REFUSAL "Intel PT needs libipt (" LIBIPT_ABSENCE "): " LIBIPT_REMEDY
