# Everything is installed into .venv, ROS 2 included. For a ROS workspace see docs/install.md.
PYTHON ?= python3
VENV ?= .venv
CONSTRAINTS ?= constraints.txt
DATA ?= ../shared/data
CACHE ?= $(HOME)/.cache/fer_ros/rebuild
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

# The environment has its own ROS, which must not meet another environment's or the system's.
unexport _ROS_WHEELS_BOOTSTRAP_COMPLETE
ifdef ROS_DISTRO
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH RMW_IMPLEMENTATION ROS_DISTRO
endif

.PHONY: demo test lint install benchmarks accuracy models reference

demo: $(INSTALLED)
	@$(BIN)/fer-ros demo

test: $(INSTALLED)
	$(BIN)/python -m pytest $(TESTS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: $(INSTALLED)
	$(BIN)/python -m benchmarks $(PARTS)

accuracy: $(INSTALLED)
	$(BIN)/python -m benchmarks.accuracy --model $(CACHE)/validation.npz $(PARTS)

# Rebuilds everything in fer_ros/models. PyTorch gets an environment of its own.
models: .venv-models/.installed
	FER_ROS_MODELS=$(DATA)/models .venv-models/bin/python -m fer_ros.training.rebuild $(DATA) $(CACHE) $(STEPS)

# Rewrites config/default.yaml and the tables of docs/parameters.md from the definitions.
reference: $(INSTALLED)
	$(BIN)/python docs/reference.py

install: $(INSTALLED)

$(INSTALLED): pyproject.toml setup.py CMakeLists.txt requirements.txt $(CONSTRAINTS) $(wildcard msg/* srv/*)
	@echo "Installing into $(VENV) and building the ROS messages. This takes a minute or two."
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade pip
	$(BIN)/python -m pip install --quiet --constraint $(CONSTRAINTS) --editable '.[ros,test,lint]'
	@touch $@

.venv-models/.installed: requirements.txt constraints.txt
	$(PYTHON) -m venv .venv-models
	.venv-models/bin/pip install --constraint constraints.txt --requirement requirements.txt torch==2.13.0 onnx scikit-image
	.venv-models/bin/pip install --no-deps mediapipe==0.10.21
	@touch $@
