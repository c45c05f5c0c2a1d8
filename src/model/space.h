/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/event.h"
#include "src/model/image.h"

/* The code in a process's address space. */

#define PAGE_BYTES 4096

struct range {
	uint64_t start, size;
};

static inline bool range_holds(struct range range, uint64_t address)
{
	return address - range.start < range.size;
}

struct mapping {
	uint64_t start, size;
	uint64_t offset; /* of @start in the image's file */
	uint64_t bias;	 /* added to the image's own addresses */
	const struct image *image;
	bool by_exec; /* it comes about only in the course of the run */
};

struct space {
	GPtrArray *images; /* the program comes first */
	GArray *mappings;
	struct range unreported; /* code of which a recording knows nothing, as from a JIT */
	bool replaced;		 /* after the run, anonymous memory is mapped over all the code */
};

struct space *space_new(void);
void space_free(struct space *space);

/* Takes @image and maps its executable segments, in whole pages, @bias above their own addresses.
 */
void space_load(struct space *space, struct image *image, uint64_t bias);

/* The second half of that, for one of @images whose place was not known when it was added. */
void space_map(struct space *space, const struct image *image, uint64_t bias);

const struct image *space_program(const struct space *space);

/* NULL if no code is mapped there. */
const struct mapping *space_mapping_at(const struct space *space, uint64_t address);

/* Where the function of that name is mapped; a size of 0 if nowhere. */
struct range space_function(const struct space *space, const char *name);

/* The bytes of a mapping that its file holds; the rest of its last page is not in the file. */
const uint8_t *mapping_bytes(const struct mapping *mapping, size_t *size);

/* Adds the functions that hold the event's ip and a branch's addr, where there are any. */
void space_symbolize(const struct space *space, struct event *event);

/* Adds the bytes of the instruction at the event's ip, which has @size of them. */
void space_add_code(const struct space *space, struct event *event, unsigned int size);

typedef struct space Space;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Space, space_free)
