// FFmpeg as a WASM module that turns any recording into 16 kHz float samples, a few at a time.
// One instance reads one recording and is then thrown away, so nothing is freed.

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>

#define EXPORT(name) __attribute__((export_name(#name))) name
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name))) name

enum { RATE = 16000, READ_BYTES = 32768, OUT_FRAMES = 4096, MAX_CHANNELS = 8 };
enum { NOT_RECOGNISED = -1, NO_AUDIO_STREAM = -2, UNSUPPORTED_CODEC = -3, UNSUPPORTED_LAYOUT = -4 };

int IMPORT(read_bytes)(uint8_t *into, int position, int count);

static AVFormatContext *format;
static AVCodecContext *codec;
static AVStream *stream;
static AVPacket *packet;
static AVFrame *frame, *shape;
static SwrContext *resampler;
static AVChannelLayout layout;
static int position, size, ended;
static float samples[OUT_FRAMES * MAX_CHANNELS];

static int read_input(void *opaque, uint8_t *into, int count) {
  count = read_bytes(into, position, count);
  position += count;
  return count ? count : AVERROR_EOF;
}

static int64_t seek_input(void *opaque, int64_t offset, int whence) {
  if (whence & AVSEEK_SIZE) return size;
  offset += whence == SEEK_CUR ? position : whence == SEEK_END ? size : 0;
  if (offset < 0) return AVERROR(EINVAL);
  position = FFMIN(offset, size);
  return offset;
}

int EXPORT(open_recording)(int bytes) {
  size = bytes;
  av_log_set_level(AV_LOG_QUIET);
  format = avformat_alloc_context();
  // Or the first second of every 16-bit WAV is searched for another codec, which takes longer than decoding it.
  format->max_probe_packets = 1;
  format->pb = avio_alloc_context(av_malloc(READ_BYTES), READ_BYTES, 0, NULL, read_input, NULL, seek_input);
  if (avformat_open_input(&format, "", NULL, NULL) < 0) return NOT_RECOGNISED;
  // Pictures and video are never read into memory.
  for (unsigned i = 0; i < format->nb_streams; i++) {
    if (!stream && format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) stream = format->streams[i];
    else format->streams[i]->discard = AVDISCARD_ALL;
  }
  if (!stream) return NO_AUDIO_STREAM;
  packet = av_packet_alloc();
  frame = av_frame_alloc();
  shape = av_frame_alloc();
  const AVCodec *decoder = avcodec_find_decoder(stream->codecpar->codec_id);
  if (!decoder) return UNSUPPORTED_CODEC;
  codec = avcodec_alloc_context3(decoder);
  avcodec_parameters_to_context(codec, stream->codecpar);
  codec->pkt_timebase = stream->time_base;
  return avcodec_open2(codec, decoder, NULL) < 0 ? UNSUPPORTED_CODEC : 0;
}

// Channels are kept apart, because a plain mix cancels two in opposite phase. A stream may change shape half-way.
static int resample_frame(void) {
  if (frame->ch_layout.nb_channels > MAX_CHANNELS || frame->sample_rate < 4000) return UNSUPPORTED_LAYOUT;
  if (!resampler) av_channel_layout_copy(&layout, &frame->ch_layout);
  if (!resampler || frame->format != shape->format || frame->sample_rate != shape->sample_rate ||
      av_channel_layout_compare(&frame->ch_layout, &shape->ch_layout)) {
    shape->format = frame->format;
    shape->sample_rate = frame->sample_rate;
    av_channel_layout_copy(&shape->ch_layout, &frame->ch_layout);
    swr_alloc_set_opts2(&resampler, &layout, AV_SAMPLE_FMT_FLT, RATE, &frame->ch_layout, frame->format,
                        frame->sample_rate, 0, NULL);
    if (!resampler) return UNSUPPORTED_LAYOUT;
    av_opt_set_double(resampler, "rematrix_maxval", 1, 0);
    if (swr_init(resampler) < 0) return UNSUPPORTED_LAYOUT;
  }
  uint8_t *out = (uint8_t *)samples;
  int count = swr_convert(resampler, &out, OUT_FRAMES, (const uint8_t **)frame->extended_data, frame->nb_samples);
  return count < 0 ? UNSUPPORTED_LAYOUT : count;
}

// Fills `samples` with interleaved channels and returns how many of each: 0 at the end, negative for an error.
int EXPORT(next_samples)(void) {
  uint8_t *out = (uint8_t *)samples;
  const uint8_t *nothing[MAX_CHANNELS] = {0};
  for (;;) {
    int count = resampler ? swr_convert(resampler, &out, OUT_FRAMES, ended ? NULL : nothing, 0) : 0;
    if (count > 0 || ended) return FFMAX(count, 0);
    int status = avcodec_receive_frame(codec, frame);
    if (status == 0) {
      if ((count = resample_frame())) return count;
    } else if (status == AVERROR_EOF) {
      ended = 1;
    } else if (av_read_frame(format, packet) < 0) {
      ended = avcodec_send_packet(codec, NULL) < 0;
    } else {
      // A refused packet (damage, or AMR's comfort noise) keeps its time, so that later speech does not come early.
      if (packet->stream_index == stream->index && avcodec_send_packet(codec, packet) < 0 && resampler) {
        int64_t lost = av_rescale_q(packet->duration, stream->time_base, (AVRational){1, shape->sample_rate});
        swr_inject_silence(resampler, av_clip64(lost, 0, shape->sample_rate / 4));
      }
      av_packet_unref(packet);
    }
  }
}

float *EXPORT(samples_address)(void) { return samples; }
int EXPORT(channel_count)(void) { return layout.nb_channels; }
const char *EXPORT(container_name)(void) { return format->iformat->name; }
const char *EXPORT(codec_name)(void) { return avcodec_get_name(stream->codecpar->codec_id); }
