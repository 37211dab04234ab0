import { Products, Text } from "../../components/parts";
import content from "../../content.json";

export const dynamic = "force-dynamic";

export default function Page() {
  return (
    <>
      <h1>Offers</h1>
      <Text paragraphs={1} />
      <Products slugs={content.products.slice(-3)} />
    </>
  );
}
