// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/version.h"

#include <glib.h>
#include <stdio.h>

/* 5.19 and 6.19 each came before a new major number. */
#define LAST_MINOR 19

static enum version_kind kind_of(const char *text)
{
	if (g_regex_match_simple("\\.el\\d", text, G_REGEX_RAW, 0))
		return VERSION_REBASED;
	if (g_regex_match_simple("[.~-]rc\\d", text, G_REGEX_RAW, 0))
		return VERSION_CANDIDATE;
	return g_regex_match_simple("[.~-]g[0-9a-f]+\\b", text, G_REGEX_RAW, 0) ? VERSION_SNAPSHOT :
										  VERSION_RELEASE;
}

bool version_parse(const char *text, struct version *version)
{
	*version = (struct version){ 0 };
	if (g_ascii_isdigit(*text) &&
	    sscanf(text, "%9u.%9u.%9u", &version->major, &version->minor, &version->patch) >= 2) {
		version->kind = kind_of(text);
		return true;
	}
	*version = (struct version){ .major = G_MAXUINT };
	return false;
}

/* A release candidate may lack fixes that its release has. */
struct version version_earliest(struct version version)
{
	if (version.kind != VERSION_CANDIDATE || version.patch)
		return version;
	return version.minor ? (struct version){ version.major, version.minor - 1 } :
			       (struct version){ version.major - 1, LAST_MINOR };
}

/* Until the next release candidate, a tree keeps its number, whatever has been merged into it. */
struct version version_latest(struct version version)
{
	if (version.kind == VERSION_REBASED)
		return (struct version){ G_MAXUINT };
	if (version.kind == VERSION_RELEASE || version.patch)
		return version;
	return version.minor < LAST_MINOR ? (struct version){ version.major, version.minor + 1 } :
					    (struct version){ version.major + 1, 0 };
}

bool version_before(struct version a, struct version b)
{
	if (a.major != b.major)
		return a.major < b.major;
	return a.minor != b.minor ? a.minor < b.minor : a.patch < b.patch;
}
