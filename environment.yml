name: sixthman
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - lxml>=5.2
  - matplotlib-base>=3.10
  - numba>=0.61
  - numpy>=2.1
  - openpyxl>=3.1
  - pandas>=3.0
  - pandera>=0.26
  - papermill>=2.6
  - pooch>=1.8
  - psutil>=6
  - pyarrow>=17
  - pyyaml>=6
  - scikit-learn>=1.6
  - scipy>=1.15
  - seaborn>=0.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  # For the tests
  - hatchling>=1.27
  - hypothesis>=6.100
  - mypy>=1.15
  - nbval>=0.11
  - pytest>=8
  - pytest-xdist>=3.6
  - quantecon>=0.8
  - ruff>=0.12
  - pip:
      - --editable .
