# make bench measures shoal beside its peers. ONLY="ingest assign" picks sections, and SETS=kdd99
# those workloads whose names contain a word.
PEERS := python=3.11 scikit-learn faiss-cpu=1.7.4 msgpack-python 'numpy<2'

# The peers get one thread, and the best BLAS kernel for this processor.
PEERS_ENV := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE \
             OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1

.PHONY: bench
bench:
	@deploy/install-deps.sh build bench >&2
	@deploy/unpack-deb.sh $(CACHE)/nginx native nginx >&2
	@deploy/conda-env.sh $(CACHE)/peers $(PEERS) >&2
	+@$(SUBMAKE) --silent $(BUILD)/bin/shoald $(BUILD)/bench/caller $(BUILD)/bench/feeder
	@$(PEERS_ENV) PYTHONPATH=tests:client/python $(CACHE)/peers/bin/python -m bench $(ONLY) --sets $(SETS)

$(BUILD)/bench/caller: $(BUILD)/obj/tests/bench/caller.o $(PROTO)
	$(link) $(CLIENT_LIBS)

$(BUILD)/bench/feeder: $(BUILD)/obj/tests/bench/feeder.o $(CLIENT) $(PROTO)
	$(link) $(CLIENT_LIBS)
