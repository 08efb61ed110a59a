# SPDX-License-Identifier: GPL-2.0
# The module's rules, compiled for this host and checked against plain models. SEED seeds them.

RULES := ../../module/rules
PROGRAM := ../../build/host/rules
CFLAGS := -O1 -g -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: check clean
check: $(PROGRAM)
	@$(PROGRAM) $(or $(SEED),1)
	@./layers.sh
	@./packaging.sh

$(PROGRAM): $(wildcard *.[ch] linux/*.h $(RULES)/*.[ch])
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -I. -I$(RULES)/.. -o $@ $(filter %.c,$^)

clean:
	rm -f $(PROGRAM)
