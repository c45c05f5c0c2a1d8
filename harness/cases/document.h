/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <yaml.h>

/* A YAML file as a tree of nodes, and errors that say "file:line: cause". */
struct document {
	char *path;
	yaml_document_t yaml;
};

/* The file must hold one list of mappings, none of whose keys is repeated. It may be empty. */
struct document *document_load(const char *path, GError **error);
/* The same for @text, which errors call @path. */
struct document *document_parse(const char *path, const char *text, GError **error);
void document_free(struct document *document);

/* The top-level list; NULL for an empty file. */
const yaml_node_t *document_root(const struct document *document);
const yaml_node_t *document_node(const struct document *document, int index);

/* Always false. */
bool document_error(const struct document *document, const yaml_node_t *node, GError **error,
		    const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Puts the node's place before the message of an error that is already set. Always false. */
bool document_place_error(const struct document *document, const yaml_node_t *node, GError **error);

/* Whether @node is of @type; if not, the error says that @what should be. */
bool document_expect(const struct document *document, const yaml_node_t *node,
		     yaml_node_type_t type, const char *what, GError **error);

/* A scalar's text. Every key of a mapping is a scalar. */
const char *node_text(const yaml_node_t *node);

#define yaml_for_each_item(it, node)                                         \
	for (const yaml_node_item_t *it = (node)->data.sequence.items.start; \
	     it < (node)->data.sequence.items.top; it++)
#define yaml_for_each_pair(it, node)                                        \
	for (const yaml_node_pair_t *it = (node)->data.mapping.pairs.start; \
	     it < (node)->data.mapping.pairs.top; it++)

typedef struct document Document;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)
