#!/usr/bin/env bash
# Builds the wheel for Windows, and runs pytest under wine with the arguments given.
# With $WHEEL, it tests that file and builds none.
. scripts/platforms/common.sh
for program in wine x86_64-w64-mingw32-gcc; do
    need $program "apt-get install wine wine64 gcc-mingw-w64-x86-64-win32"
done
# conda-forge has no standard library for this target, so cargo builds one.
[ -n "${WHEEL:-}" ] || RUSTC_BOOTSTRAP=1 wheel x86_64-pc-windows-gnu -Z build-std=std,panic_unwind
CONDA_OVERRIDE_WIN=10 conda windows --platform win-64 python=3.12 openjdk=17
home=$TOOLS/windows
rm -rf "${home:?}/lib" # micromamba's pip, in a folder that Windows cannot tell from Lib
packages "$home/Lib/site-packages" x86_64-pc-windows-msvc --group test pip

# What wine 8 lacks: ProcessPrng, VariantToString, CopyFile2, and complex numbers in its C library.
x86_64-w64-mingw32-gcc -shared -o "$home/bcryptprimitives.dll" scripts/platforms/prng.c
rm -f "$home/DLLs/_wmi.pyd"
echo 'import _winapi; del _winapi.CopyFile2' >"$home/Lib/sitecustomize.py"
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree=;mshtml=' WINEPREFIX=$TOOLS/wine WINEDEBUG=-all
export WINEPATH="Z:$home;Z:$home/Library/lib/jvm/bin;Z:$home/Library/bin" LC_ALL=C.UTF-8
unset JAVA_HOME
# `wineserver -k` fails if the server has already gone, and `set -e` would make that our status.
trap 'wineserver -k || true' EXIT
[ -d "$WINEPREFIX" ] || wine winecfg -v win10

# wine cannot give a program a file as a standard stream, so all three are pipes.
windows() { true | wine "$home/python.exe" "$@" 2>&1 | cat; }
same_seeds windows
windows -m pytest -q -rfEs "$@"
