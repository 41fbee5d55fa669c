#!/usr/bin/env bash
# Writes test/fixtures/recordings: docs/samples/rittle.wav as phones, browsers and editors save it. Needs ffmpeg and sox.
# chrome.webm comes from record-in-chromium.ts, and the tests make the odd WAV files themselves.
set -euo pipefail
cd "$(dirname "$0")/../test/fixtures/recordings"
save() { ffmpeg -v error -y -i ../../../docs/samples/rittle.wav "${@:2}" -fflags +bitexact "$1"; }

save firefox.ogg -ar 48000 -c:a libopus -b:a 32k
save vorbis.ogg -ar 22050 -c:a libvorbis
save safari.mp4 -ar 48000 -c:a aac -b:a 64k -movflags frag_keyframe+empty_moov+default_base_moof -frag_duration 1000000
save moov-last.m4a -ar 44100 -ac 2 -c:a aac -b:a 64k
save alac.m4a -c:a alac
save ima.caf -ar 22050 -c:a adpcm_ima_qt
save pcm.caf -ar 8000 -c:a pcm_s8
save adts.aac -ar 32000 -c:a aac -b:a 48k
save aac-8k.3gp -ar 8000 -c:a aac -b:a 24k
save ima.wav -c:a adpcm_ima_wav
save ms.wav -c:a adpcm_ms
save alaw-8k.wav -ar 8000 -c:a pcm_alaw
save ulaw-8k.wav -ar 8000 -c:a pcm_mulaw
save ulaw.aiff -c:a pcm_mulaw
save plain.mp3 -ar 44100 -b:a 64k
save mp3.mka -c:a libmp3lame -b:a 16k
save video.mp4 -f lavfi -i color=s=64x64:r=5 -shortest -map 1:v -map 0:a -c:v mpeg4 -c:a aac -b:a 48k
# Debian's ffmpeg has no AMR encoder; its sox has.
sox ../../../docs/samples/rittle.wav -r 8000 -C 7 -t amr-nb - | ffmpeg -v error -y -i - -c copy -fflags +bitexact amr-8k.3gp
ffmpeg -v error -y -i amr-8k.3gp -c copy plain.amr

ffmpeg -v error -y -f lavfi -i color=s=64x64:r=5:d=1 -c:v mpeg4 -fflags +bitexact ../no-audio.mp4
ffmpeg -v error -y -f lavfi -i anullsrc=r=8000:cl=mono:d=7200 -frame_size 65535 -fflags +bitexact ../two-hours.flac
