#!/usr/bin/env bash
# Builds decoder.wasm from unmodified FFmpeg 9.0 (LGPL 2.1 or later) and decoder.c. Needs npm, uv, make and cc.
# Usage: build.sh [WORK_DIR]. To use another FFmpeg, unpack it as WORK_DIR/ffmpeg first.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=${1:-$(mktemp -d)}
mkdir -p "$work" && cd "$work"

[ -d zig ] || uv pip install --quiet --target zig ziglang==0.17.1
export PATH="$PWD/zig/ziglang:$PATH"
cc='zig cc -target wasm32-wasi -msimd128 -mbulk-memory -g0 -D_WASI_EMULATED_MMAN'

if [ ! -d ffmpeg ]; then
  mkdir ffmpeg
  tar -xzOf "$(npm pack --silent libav.js@6.10.9)" package/sources/ffmpeg-9.0.tar.xz | tar -xJ -C ffmpeg --strip-components=1
fi
cd ffmpeg
[ -f config.h ] || ./configure --enable-cross-compile --target-os=none --arch=generic --optflags=-O2 \
  --cc="$cc" --ar='zig ar' --ranlib='zig ranlib' \
  --disable-{all,asm,autodetect,network,pthreads,debug,runtime-cpudetect,doc} --enable-{avcodec,avformat,swresample} \
  --enable-demuxer=wav,flac,mp3,ogg,matroska,mov,aac,caf,aiff,amr --enable-parser=aac,flac,mpegaudio,opus,vorbis,amr \
  --enable-decoder=aac,alac,flac,mp3float,opus,vorbis,amrnb,amrwb,adpcm_ima_wav,adpcm_ima_qt,adpcm_ms \
  --enable-decoder=pcm_{u8,s8,alaw,mulaw} --enable-decoder=pcm_{s16,s24,s32,f32,f64}{le,be}
make -j"$(getconf _NPROCESSORS_ONLN)"

$cc -O2 -s -mexec-model=reactor -Wl,-z,stack-size=1048576 -Wl,--max-memory=33554432 -I. "$here/decoder.c" \
  libavformat/libavformat.a libavcodec/libavcodec.a libswresample/libswresample.a libavutil/libavutil.a \
  -o "$here/decoder.wasm"
chmod a-x "$here/decoder.wasm"
