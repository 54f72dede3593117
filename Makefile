# Short commands over the CMake build.  Each installs the Debian or Ubuntu packages that it lacks.
#
#   make            build build/hilo; CMAKE_FLAGS=-DHILO_PGO=OFF builds it sooner, but it then runs slower
#   make demo       build an example with hilo, run it under qemu, and compare the build with clang's and GCC's
#   make test       run the tests; TESTS=tests/lit/as picks some
#   make test-long  build other projects, and hilo itself, with hilo
#   make campaign   hunt for wrong code with random programs; SEEDS="FIRST LAST" picks them
#   make sanitize   run the tests under ASan and UBSan
#   make races      run the tests of threads under ThreadSanitizer
#   make fuzz       run the fuzzers; FUZZERS="text builder" picks some, for FUZZ_SECONDS each
#   make coverage   count the lines of src/ that the tests run
#   make lint       run the formatters and linters; `make format` formats the sources
#   make bench      measure hilo beside GCC, clang and llc; BENCH_FLAGS=--help tells how to measure less

BUILD ?= build
TESTS ?= tests
FUZZERS ?= bitcode text assembler disassembler builder
FUZZ_SECONDS ?= 1800
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

# Later commands keep the settings that a build folder was made with.
FIRST_SETTINGS = $(if $(wildcard $(BUILD)/CMakeCache.txt),,-DCMAKE_BUILD_TYPE=Release -DHILO_PGO=ON)
CONFIGURE = cmake --log-level=WARNING -S . -B $(BUILD) $(FIRST_SETTINGS) $(CMAKE_FLAGS)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
INSTALL = scripts/install-packages

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
# Tracing comparisons would cost more runs than it saves, as the mutator knows the words.
FUZZING = -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION

.PHONY: all demo test test-long campaign sanitize races fuzz coverage lint format bench clean
.NOTPARALLEL:

all:
	@$(INSTALL) build
	-@$(INSTALL) pgo
	@$(CONFIGURE)
	@$(COMPILE)

demo: all
	@$(INSTALL) compile
	@examples/demo/run $(BUILD)

test:
	@$(INSTALL) build pgo compile test
	@$(CONFIGURE) -DHILO_TESTS=ON
	@$(COMPILE)
	@scripts/run-tests $(BUILD) $(LIT_FLAGS) $(TESTS)

test-long:
	@$(INSTALL) sources long
	@$(MAKE) test TESTS="$(if $(filter tests,$(TESTS)),tests/long,$(TESTS))" LIT_FLAGS="$(LIT_FLAGS) -Dlong=1"

campaign: all
	@$(INSTALL) compile test
	@$(BUILD)/tests/unit/folding.c.test $(or $(SEEDS),1 4000)
	@for kind in edges stress csmith ir aliasing classes; do \
	    PATH="$(abspath $(BUILD)):/usr/lib/llvm-$$(scripts/llvm-version)/bin:$$PATH" /usr/bin/python3 -B \
	        tests/random/campaign.py $$kind $(if $(SEEDS),--seeds $(SEEDS)) --jobs $(JOBS) \
	        --cache $(BUILD)/campaign --shrink $(BUILD)/shrunk.ll || exit; \
	done

sanitize:
	@$(INSTALL) build compile sanitize
	@$(MAKE) test BUILD=$(BUILD)/sanitize LIT_FLAGS="$(LIT_FLAGS) -Dsanitize=1" \
	    CMAKE_FLAGS="$(CMAKE_FLAGS) -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS='-O1 $(SANITIZERS)' \
	                 -DCMAKE_C_COMPILER=clang-$$(scripts/llvm-version)"

races:
	@$(INSTALL) build compile sanitize
	@$(MAKE) test BUILD=$(BUILD)/races TESTS="tests/unit/thread_pool.c tests/unit/jobs.c" \
	    CMAKE_FLAGS="$(CMAKE_FLAGS) -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS='-O1 -fsanitize=thread' \
	                 -DCMAKE_C_COMPILER=clang-$$(scripts/llvm-version)"

fuzz: all
	@$(INSTALL) compile sanitize
	@$(MAKE) all BUILD=$(BUILD)/fuzz \
	    CMAKE_FLAGS="$(CMAKE_FLAGS) -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS='-O1 $(SANITIZERS) $(FUZZING)' \
	                 -DCMAKE_C_COMPILER=clang-$$(scripts/llvm-version) -DHILO_TOOLS=OFF -DHILO_FUZZ=ON"
	@PATH="$(abspath $(BUILD)):/usr/lib/llvm-$$(scripts/llvm-version)/bin:$$PATH" /usr/bin/python3 -B \
	    fuzz/run.py $(BUILD)/fuzz --seconds $(FUZZ_SECONDS) $(FUZZERS)

# The counters are global variables, which the test of the installed library forbids.
coverage:
	@$(INSTALL) coverage
	@rm -rf $(BUILD)/coverage
	@$(MAKE) test BUILD=$(BUILD)/coverage LIT_FLAGS="$(LIT_FLAGS) --filter-out api/install" \
	    CMAKE_FLAGS="$(CMAKE_FLAGS) -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS='-Og --coverage -fprofile-update=atomic'"
	@gcovr --filter src/ --output $(BUILD)/coverage/lines.txt --print-summary --fail-under-line 90 $(BUILD)/coverage

lint:
	@$(INSTALL) build pgo compile test lint
	@$(CONFIGURE) -DHILO_TESTS=ON -DHILO_WERROR=ON
	@$(COMPILE)
	@scripts/lint $(BUILD)

format:
	@$(INSTALL) lint
	@scripts/lint --format $(BUILD)

# A folder of its own keeps a debugging build from being measured.
bench:
	@$(MAKE) all BUILD=$(BUILD)/bench
	@cmake --build $(BUILD)/bench --target hilo_shared
	@$(INSTALL) compile sources bench
	@/usr/bin/python3 -B bench/bench.py $(BUILD)/bench $(BENCH_FLAGS)

clean:
	rm -rf $(BUILD)
