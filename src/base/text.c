// SPDX-License-Identifier: GPL-2.0-only
#include "src/base/text.h"

#include <string.h>
#include <sys/stat.h>

#include "src/base/each.h"
#include "src/base/error.h"

#define DIGEST_DIGITS 16
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *text_read(const char *path, int max_bytes, GError **error)
{
	g_autofree char *text = NULL;
	unsigned int line = 1;
	struct stat status;
	const char *bad;
	gsize size;

	if (stat(path, &status)) {
		set_errno_error(error, path);
		return NULL;
	}
	if (status.st_size > max_bytes || !(S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode))) {
		set_error(error, "%s: not a text file of at most %d bytes", path, max_bytes);
		return NULL;
	}
	if (!g_file_get_contents(path, &text, &size, error))
		return NULL;
	if (g_utf8_validate_len(text, size, &bad))
		return g_strdup(text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ?
						strlen(BYTE_ORDER_MARK) :
						0));
	for (const char *at = text; at < bad; at++)
		line += *at == '\n';
	set_error(error, "%s:%u: not UTF-8 text; save the file as UTF-8", path, line);
	return NULL;
}

GStrv text_read_lines(const char *path, GError **error)
{
	g_autofree char *text = text_read(path, TEXT_MAX_BYTES, error);
	GStrv lines;

	if (!text)
		return NULL;
	lines = g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
	list_for_each(line, lines)
		g_strchomp(*line);
	return lines;
}

gboolean text_is_blank(const char *line)
{
	line += strspn(line, " \t");
	return !*line || *line == '#';
}

char *text_printable(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *line = g_string_new(NULL);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);

		/* XML has no way to write the last two. */
		if (g_unichar_iscntrl(c) || c == 0xfffe || c == 0xffff)
			g_string_append_printf(line, "\\x%02x", c);
		else
			g_string_append_unichar(line, c);
	}
	return g_string_free(line, FALSE);
}

char *text_shell_words(const char *const *argv)
{
	static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_";
	GString *words = g_string_new(NULL);

	list_for_each(word, argv) {
		bool safe = **word && !(*word)[strspn(*word, plain)];
		g_autofree char *quoted = safe ? g_strdup(*word) : g_shell_quote(*word);

		g_string_append_printf(words, "%s%s", word == argv ? "" : " ", quoted);
	}
	return g_string_free(words, FALSE);
}

const char *text_digest(const void *bytes, size_t size)
{
	g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);

	digest[DIGEST_DIGITS] = '\0';
	return g_intern_string(digest);
}

char *text_hex(const uint8_t *bytes, size_t size)
{
	static const char digits[] = "0123456789abcdef";
	char *hex = g_malloc0(2 * size + 1);

	for (size_t i = 0; i < size; i++) {
		hex[2 * i] = digits[bytes[i] >> 4];
		hex[2 * i + 1] = digits[bytes[i] & 0xf];
	}
	return hex;
}

#define COLUMNS 76

char *text_wrap(const char *text, int indent)
{
	g_autofree char *pattern =
				g_strdup_printf("(\\S.{0,%d}|\\S+)(?: +|$)", COLUMNS - indent - 1),
			*form = g_strdup_printf("%*s\\1\n", indent, ""), *lines = NULL;
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

	lines = g_regex_replace(regex, text, -1, 0, form, 0, NULL);
	return g_strdup(lines + strspn(lines, " "));
}

#define NEAREST_NAMES 5

/* The share of the two names' pairs of letters that both have, in thousandths. */
static int likeness(const char *name, const char *other)
{
	size_t shared = 0;

	for (const char *at = name; at[0] && at[1]; at++)
		shared += !!strstr(other,
				   (char[]){ g_ascii_tolower(at[0]), g_ascii_tolower(at[1]), 0 });
	return (int)(2000 * shared / (strlen(name) + strlen(other)));
}

static int likest_first(const void *a, const void *b, void *name)
{
	return likeness(name, *(char *const *)b) - likeness(name, *(char *const *)a);
}

char *text_nearest(const char *name, GPtrArray *names)
{
	g_ptr_array_sort_with_data(names, likest_first, (void *)name);
	g_ptr_array_set_size(names, (int)MIN(names->len, NEAREST_NAMES));
	g_ptr_array_add(names, NULL);
	return g_strjoinv(", ", (char **)names->pdata);
}
