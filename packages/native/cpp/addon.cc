// The addon's entry point. src/addon.ts has the types of its functions.

#define NAPI_VERSION 8

#include "instruction_sets.h"
#include "kernel_calls.h"
#include "linear_calls.h"
#include "smo_calls.h"

#include <string>

namespace svm {
namespace {

// The main thread and each worker have their own.
struct Instance {
  const std::vector<const Loops*> sets = instructionSets();
  Context context{sets.empty() ? nullptr : sets[0], {}, {}, {}};
  KernelCalls kernels{context};
  SmoCalls smo{context};
  LinearCalls linear{context};

  // For tests, which run every set.
  double useInstructionSet(Arguments& given) {
    context.loops = sets[given.integer(0, int32_t(sets.size()) - 1)];
    return 0;
  }
};

template <class Calls> double invoke(Instance& instance, double (Calls::*method)(Arguments&), Arguments& given) {
  if constexpr (std::is_same_v<Calls, KernelCalls>) return (instance.kernels.*method)(given);
  else if constexpr (std::is_same_v<Calls, SmoCalls>) return (instance.smo.*method)(given);
  else if constexpr (std::is_same_v<Calls, LinearCalls>) return (instance.linear.*method)(given);
  else return (instance.*method)(given);
}

// No exception may pass into Node.
template <auto method> napi_value call(napi_env env, napi_callback_info info) {
  napi_value result = nullptr;
  try {
    Instance* instance = nullptr;
    require(napi_get_instance_data(env, reinterpret_cast<void**>(&instance)) == napi_ok && instance &&
                instance->context.loops,
            "this processor cannot run the loops");
    Arguments given(env, info);
    napi_create_double(env, invoke(*instance, method, given), &result);
  } catch (const Refusal& refusal) {
    napi_throw_range_error(env, "INVALID_CALL", refusal.reason);
  } catch (const OutOfMemory& failure) {
    napi_throw_error(env, "OUT_OF_MEMORY", std::to_string(failure.bytes).c_str());
  } catch (const std::exception&) {
    napi_throw_error(env, "OUT_OF_MEMORY", "0");
  }
  return result;
}

} // namespace
} // namespace svm

NAPI_MODULE_INIT() {
  using namespace svm;
  auto* instance = new Instance;
  napi_set_instance_data(
      env, instance, [](napi_env, void* data, void*) { delete static_cast<Instance*>(data); }, nullptr);
  const std::pair<const char*, napi_callback> functions[] = {
      {"useInstructionSet", call<&Instance::useInstructionSet>},
      {"pack", call<&KernelCalls::pack>},
      {"block", call<&KernelCalls::block>},
      {"product", call<&KernelCalls::product>},
      {"setCoefficients", call<&KernelCalls::setCoefficients>},
      {"evaluate", call<&KernelCalls::evaluate>},
      {"release", call<&KernelCalls::release>},
      {"alignedStart", call<&SmoCalls::alignedStart>},
      {"findExtremes", call<&SmoCalls::findExtremes>},
      {"shrink", call<&SmoCalls::shrink>},
      {"select", call<&SmoCalls::select>},
      {"takeSteps", call<&SmoCalls::takeSteps>},
      {"finish", call<&SmoCalls::finish>},
      {"combineRows", call<&SmoCalls::combineRows>},
      {"addTotals", call<&SmoCalls::addTotals>},
      {"solveBatch", call<&SmoCalls::solveBatch>},
      {"multiply", call<&LinearCalls::multiply>},
      {"addRows", call<&LinearCalls::addRows>},
      {"measure", call<&LinearCalls::measure>},
      {"gram", call<&LinearCalls::gram>},
      {"totalLoss", call<&LinearCalls::totalLoss>},
      {"totalGain", call<&LinearCalls::totalGain>},
      {"totalSlope", call<&LinearCalls::totalSlope>},
      {"takeExcess", call<&LinearCalls::takeExcess>},
      {"settle", call<&LinearCalls::settle>},
      {"keepUnsettled", call<&LinearCalls::keepUnsettled>},
      {"shuffle", call<&LinearCalls::shuffle>},
      {"smooth", call<&LinearCalls::smooth>},
      {"sweep", call<&LinearCalls::sweep>},
      {"learn", call<&LinearCalls::learn>},
      {"stepColumns", call<&LinearCalls::stepColumns>},
      {"addColumnTotals", call<&LinearCalls::addColumnTotals>},
      {"decide", call<&LinearCalls::decide>},
  };
  napi_value value = nullptr, names = nullptr;
  for (const auto& [name, callback] : functions) {
    napi_create_function(env, name, NAPI_AUTO_LENGTH, callback, nullptr, &value);
    napi_set_named_property(env, exports, name, value);
  }
  napi_create_array(env, &names);
  for (uint32_t k = 0; k < instance->sets.size(); k++) {
    napi_create_string_utf8(env, instance->sets[k]->name, NAPI_AUTO_LENGTH, &value);
    napi_set_element(env, names, k, value);
  }
  napi_set_named_property(env, exports, "instructionSets", names);
  return exports;
}
