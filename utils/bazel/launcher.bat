@echo off
rem The executable of each test that lit.bzl makes, on Windows.
setlocal
if not defined PYTHON set "PYTHON=python"
set "runner=%TEST_SRCDIR%/%MLIR_ENDIAN_RUNNER%"
if "%RUNFILES_MANIFEST_ONLY%"=="1" (
  for /f "usebackq tokens=1,*" %%a in ("%RUNFILES_MANIFEST_FILE:/=\%") do (
    if "%%a"=="%MLIR_ENDIAN_RUNNER%" set "runner=%%b"
  )
)
"%PYTHON%" -B "%runner%" %*
