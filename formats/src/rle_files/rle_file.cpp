#include <skerry/formats/detail/output_file.hpp>
#include <skerry/formats/detail/rle_stream.hpp>

namespace skerry {

rle_file_info rle_encode_file(const any_backend& on, const std::string& input,
                              const std::string& output, int width) {
  detail::output_file file(output, /*obeys_name=*/false);
  detail::rle_streams streams;
  streams.on_encoded = [&](std::string_view part) { file.write(part); };
  const rle_file_info info = detail::encode_rle_stream(on, input, width, streams);
  file.commit();
  return info;
}

rle_file_info rle_decode_file(const any_backend& on, const std::string& input,
                              const std::string& output) {
  detail::output_file file(output, /*obeys_name=*/false);
  detail::rle_streams streams;
  streams.on_original = [&](std::string_view bytes) { file.write(bytes); };
  const rle_file_info info = detail::decode_rle_stream(on, input, streams);
  file.commit();
  return info;
}

rle_file_info rle_check_file(const any_backend& on, const std::string& input) {
  return detail::decode_rle_stream(on, input, {});
}

}  // namespace skerry
