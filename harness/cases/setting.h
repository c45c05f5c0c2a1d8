/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/cases/case_settings.h"

/* A key that a case may set. Each source and check has a table of them, ended by a NULL name. */
struct setting {
	const char *name;
	const char *fallback; /* NULL: the case must set it */
	/* The member of struct case_settings that takes the value; IN() gives both. */
	enum {
		MEMBER_NONE,
		MEMBER_TEXT,
		MEMBER_BOOL,
		MEMBER_NUMBER
	} type;
	unsigned int offset;
	/* At most one of these says what the value may be. */
	const char *choices; /* such as "thread|cpu"; a bool or a number takes the index */
	unsigned int min, max;
	bool (*check)(const char *value, GError **error);
	bool (*parse)(const char *value, struct case_settings *settings, GError **error);
	bool is_path; /* from the folder of the cases */
	bool adds_up; /* values from several places are joined with blanks, not replaced */
};

#define IN(member) \
	_Generic((struct case_settings){ 0 }.member, const char *: MEMBER_TEXT, bool: MEMBER_BOOL, unsigned int: MEMBER_NUMBER), offsetof(struct case_settings, member)

#define NO_OR_YES "no|yes"

/* Puts @value, which must outlive them, into @settings. Fails if the setting does not allow it. */
bool setting_parse(const struct setting *setting, const char *value, struct case_settings *settings,
		   GError **error);
