# SPDX-License-Identifier: GPL-2.0
# Builds rdma-qperr. It needs no kernel headers.

PACKAGES := json-c libarchive libsystemd libmnl libibverbs librdmacm libpcre2-8 libgcrypt zlib
PKG_CONFIG ?= pkg-config
# "drill" uses DEVX. On a few architectures, rdma-core has no libmlx5.
MLX5 := $(shell $(PKG_CONFIG) --exists libmlx5 && echo libmlx5)
PACKAGES += $(MLX5)
CLANG_TIDY ?= clang-tidy-14
OUT ?= ../build/tool
PROGRAM ?= rdma-qperr

CFLAGS ?= -O2 -g
# A row of a table names only the fields that it uses.
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wno-format-truncation \
	-Wno-unused-parameter -Wno-missing-field-initializers
OWN_FLAGS := -std=gnu11 -I. -I../module -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DVERSION='"$(shell cat ../VERSION)"' $(if $(MLX5),-DHAVE_LIBMLX5) $(WARNINGS)
PACKAGE_FLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
LIBRARIES = $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm

SOURCES := $(filter-out tests/%,$(wildcard *.c */*.c */*/*.c */*/*/*.c))
# The tables of codes are the module's own files, so that the two cannot drift apart.
SOURCES += $(patsubst ../module/%,%,$(wildcard ../module/codes/*.c))
vpath codes/%.c ../module
OBJECTS := $(SOURCES:%.c=$(OUT)/%.o)
LIBRARY_OBJECTS := $(filter-out $(OUT)/main.o,$(OBJECTS))

$(PROGRAM): $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

# For the tests: it says which row of the log formats read each line.
$(OUT)/trace-log: $(OUT)/tests/trace_log.o $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--wrap=interpret -o $@ $^ $(LIBRARIES)

$(OUT)/%.o: %.c ../VERSION | libraries
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(PACKAGE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

.PHONY: libraries clean lint

libraries:
	@$(PKG_CONFIG) --exists $(PACKAGES) || { \
		echo 'The tool needs pkg-config and the development files of: $(PACKAGES).'; \
		echo 'On Debian or Ubuntu, run scripts/setup tool; otherwise see docs/install.md.'; exit 1; } >&2

clean:
	rm -rf $(PROGRAM) $(OUT) $(OUT)-*

lint: $(SOURCES:%.c=$(OUT)-lint/%.passed)

$(OUT)-lint/%.passed: %.c .clang-tidy $(wildcard */*.h */*/*.h)
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(PACKAGE_FLAGS) -O2 -Werror -c -o /dev/null $<
	$(CLANG_TIDY) --quiet --config-file=.clang-tidy $< -- $(OWN_FLAGS) $(PACKAGE_FLAGS)
	@touch $@

-include $(OBJECTS:.o=.d) $(OUT)/tests/trace_log.d $(wildcard tests/tests.mk)
